# shellcheck shell=bash
# Builds the static libraries that the distribution lacks, from its own source packages.
# Debian's libcurl.a needs a GSSAPI that has no archive, and cJSON has no archive at all.

# Builds the curl in $1 into the prefix $2, with more options for CMake after those.
build_curl() {
  local source=$1 prefix=$2
  shift 2
  cmake -S "$source" -B curl-build -G Ninja -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib "$@" \
    -DOPENSSL_USE_STATIC_LIBS=ON \
    -DBUILD_SHARED_LIBS=OFF -DBUILD_CURL_EXE=OFF -DBUILD_TESTING=OFF -DBUILD_LIBCURL_DOCS=OFF \
    -DENABLE_MANUAL=OFF -DHTTP_ONLY=ON -DCURL_USE_OPENSSL=ON -DCURL_USE_LIBSSH2=OFF \
    -DCURL_USE_LIBPSL=OFF -DUSE_LIBIDN2=OFF -DUSE_NGHTTP2=OFF -DCURL_ZLIB=OFF -DCURL_BROTLI=OFF \
    -DCURL_ZSTD=OFF -DCURL_DISABLE_NTLM=ON -DCURL_DISABLE_COOKIES=ON -DCURL_DISABLE_NETRC=ON \
    -DCURL_DISABLE_ALTSVC=ON -DCURL_DISABLE_HSTS=ON -DCURL_DISABLE_DOH=ON \
    -DCURL_DISABLE_OPENSSL_AUTO_LOAD_CONFIG=ON -DCURL_CA_BUNDLE=none -DCURL_CA_PATH=none &&
    cmake --build curl-build --target install
}

build_cjson() {
  local prefix=$1 triplet=$2 flags=$3
  # shellcheck disable=SC2086 # The flags are several words.
  "$triplet-gcc" $flags -c cjson/cJSON.c -o cJSON.o &&
    "$triplet-ar" rcs "$prefix/lib/libcjson.a" cJSON.o &&
    install -D cjson/cJSON.h "$prefix/include/cjson/cJSON.h"
}

build_curl_and_cjson() {
  local prefix=$1 triplet=$2 flags package
  flags="-O2 -fPIE -fstack-protector-strong -D_FORTIFY_SOURCE=2 -ffunction-sections -fdata-sections"
  flags+=" -ffile-prefix-map=$prefix=. -I$prefix/sysroot/usr/include/$triplet"
  for package in curl cjson; do fetch_newest_source "$package" ""; done >>"$prefix/components.txt"
  quietly build_curl curl "$prefix" -DCMAKE_C_COMPILER="$triplet-gcc" -DCMAKE_C_FLAGS="$flags" \
    -DCMAKE_LIBRARY_ARCHITECTURE="$triplet" -DCMAKE_PREFIX_PATH="$prefix/sysroot/usr"
  quietly build_cjson "$prefix" "$triplet" "$flags"
  cp curl/COPYING "$prefix/notices/curl"
  cp cjson/LICENSE "$prefix/notices/cjson"
}

# Unpacks the newest of each library that can be fetched, whatever the machine has installed.
unpack_libraries() {
  local arch=$1 prefix=$2 into=$3 package
  shift 3
  for package in "$@"; do
    fetch_newest_binary "$arch" "$package" >>"$prefix/components.txt"
    dpkg-deb -x "$package"_*.deb "$into"
    # A -dev package may leave its copyright file to the library's, which the machine has.
    cp "/usr/share/doc/$package/copyright" "$prefix/notices/$package"
  done
}

# The C and C++ runtimes, which the final link finds first. Configuring links dynamically, so they
# stay out of the sysroot. A cross compiler's own never get a security update.
unpack_runtimes() {
  local arch=$1 prefix=$2 triplet=$3
  shift 3
  unpack_libraries "$arch" "$prefix" runtime "$@"
  mkdir "$prefix/runtime"
  cp "runtime/usr/lib/$triplet"/*.[ao] "runtime/usr/lib/gcc/$triplet"/*/libstdc++.a "$prefix/runtime"
  # On amd64 this is a linker script, which names the machine's archives.
  sed -i "s|/usr/lib/$triplet/lib|lib|g" "$prefix/runtime/libm.a"
  cp /usr/share/common-licenses/{LGPL-2.1,GPL-3} "$prefix/notices"
}

# Sets STATIC_PREFIX and TRIPLET for a Debian architecture. With "release" as $2, it takes the newest
# libraries; otherwise the machine's own.
need_static_libraries() {
  local arch=$1 packages=() runtimes=() package versions
  need_apt dpkg-dev
  TRIPLET=$(dpkg-architecture -a "$arch" -q DEB_HOST_GNU_TYPE 2>/dev/null)
  # A security update of any of these makes a new prefix.
  versions=$(dpkg-query -W libcurl4-openssl-dev libcjson-dev libssl-dev libgrpc-dev)
  if [ "${2:-}" = release ]; then
    packages=(libgrpc-dev libabsl-dev libre2-dev libc-ares-dev libprotobuf-c-dev "$(msgpack_package)" libssl-dev libyaml-dev zlib1g-dev)
    runtimes=(libc6-dev "libstdc++-$(gcc -dumpversion)-dev")
    versions=$(for package in "${packages[@]}" "${runtimes[@]}" libcurl4 libcjson1; do listed_versions "$arch" "$package" Packages; done)
  fi
  STATIC_PREFIX=$CACHE/linux_$arch-$(sha256sum <<<"$versions" | cut -c1-12)
  [ "$arch" = "$(dpkg --print-architecture)" ] || need_apt "gcc-$TRIPLET" "g++-$TRIPLET"
  [ ! -e "$STATIC_PREFIX/.complete" ] || return 0

  say "Building static libcurl and cJSON for $arch from their source packages"
  rm -rf "$STATIC_PREFIX"
  mkdir -p "$STATIC_PREFIX"/{work,sysroot,notices}
  (
    cd "$STATIC_PREFIX/work" || exit
    unpack_libraries "$arch" "$STATIC_PREFIX" "$STATIC_PREFIX/sysroot" "${packages[@]}"
    [ ${#runtimes[@]} -eq 0 ] || unpack_runtimes "$arch" "$STATIC_PREFIX" "$TRIPLET" "${runtimes[@]}"
    build_curl_and_cjson "$STATIC_PREFIX" "$TRIPLET"
  )
  rm -rf "$STATIC_PREFIX/work"
  touch "$STATIC_PREFIX/.complete"
}

# The library's recipe for a static provider starts from this.
need_cjson_source() {
  need_apt dpkg-dev
  export SPOT_CJSON=$CACHE/cjson-source/cjson
  [ ! -e "$SPOT_CJSON/.complete" ] || return 0
  rm -rf "$CACHE/cjson-source"
  mkdir "$CACHE/cjson-source"
  (cd "$CACHE/cjson-source" && fetch_newest_source cjson "" >/dev/null)
  touch "$SPOT_CJSON/.complete"
}
