# shellcheck shell=bash
# Builds the static libraries that the distribution lacks, from its own source packages.
# Debian's libcurl.a needs a GSSAPI that has no archive, and cJSON has no archive at all.

# apt-get on a private copy of the machine's sources, so that its configuration stays untouched.
private_apt() {
  local arch=$1 state=$CACHE/apt-$1 codename file
  shift
  local options=(-o "Dir::Etc::sourcelist=/dev/null" -o "Dir::Etc::sourceparts=$state/sources"
    -o "Dir::State::lists=$state/lists" -o "Dir::State::status=$state/status" -o "Dir::Cache=$state/cache"
    -o "APT::Architecture=$arch" -o "APT::Architectures=$arch" -o "APT::Sandbox::User=$(id -un)"
    -o Debug::NoLocking=1)
  if [ ! -e "$state/.updated-$(date +%F)" ]; then
    rm -rf "$state"
    mkdir -p "$state"/{sources,lists/partial,cache/archives/partial}
    touch "$state/status"
    codename=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
    for file in /etc/apt/sources.list /etc/apt/sources.list.d/*.{list,sources}; do
      grep -qsE "^[^#]* $codename( |-|$)" "$file" || continue
      sed -E -e 's/^Types:.*/Types: deb deb-src/' -e '/^deb-src /d' -e 's/^deb (.*)/deb \1\ndeb-src \1/' \
        "$file" >"$state/sources/$(basename "$file")"
    done
    quietly apt-get "${options[@]}" update || say "some package lists could not be fetched"
    touch "$state/.updated-$(date +%F)"
  fi
  quietly apt-get "${options[@]}" "$@"
}

# Unpacks another architecture's libraries, and what they depend on, into $2.
unpack_foreign_libraries() {
  local arch=$1 sysroot=$2 deb
  say "Unpacking the $arch libraries"
  private_apt "$arch" install -y --download-only --no-install-recommends \
    libgrpc-dev libprotobuf-c-dev "$(msgpack_package)" libssl-dev libyaml-dev zlib1g-dev
  for deb in "$CACHE/apt-$arch"/cache/archives/{lib,zlib}*-dev_*.deb; do
    case $(basename "$deb") in
    libc6-dev* | libc-dev* | libgcc* | libstdc++*) ;; # The cross compiler brings its own.
    *) dpkg-deb -x "$deb" "$sysroot" ;;
    esac
  done
}

build_curl() {
  local prefix=$1 triplet=$2 flags=$3
  cmake -S curl-*/ -B curl-build -G Ninja -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_INSTALL_LIBDIR=lib \
    -DCMAKE_C_COMPILER="$triplet-gcc" -DCMAKE_C_FLAGS="$flags" -DCMAKE_LIBRARY_ARCHITECTURE="$triplet" \
    -DCMAKE_PREFIX_PATH="$prefix/sysroot/usr" -DOPENSSL_USE_STATIC_LIBS=ON \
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
  "$triplet-gcc" $flags -c cjson-*/cJSON.c -o cJSON.o &&
    "$triplet-ar" rcs "$prefix/lib/libcjson.a" cJSON.o &&
    install -D cjson-*/cJSON.h "$prefix/include/cjson/cJSON.h"
}

# Sets STATIC_PREFIX and TRIPLET for a Debian architecture.
need_static_libraries() {
  local arch=$1 host flags versions
  host=$(dpkg --print-architecture)
  need_apt dpkg-dev
  TRIPLET=$(dpkg-architecture -a "$arch" -q DEB_HOST_GNU_TYPE 2>/dev/null)
  # A security update of any of these makes a new prefix.
  versions=$(dpkg-query -W libcurl4-openssl-dev libcjson-dev libssl-dev libgrpc-dev | sha256sum | cut -c1-12)
  STATIC_PREFIX=$CACHE/static-$arch-$versions
  [ "$arch" = "$host" ] || need_apt "gcc-$TRIPLET" "g++-$TRIPLET"
  [ ! -e "$STATIC_PREFIX/.complete" ] || return 0

  rm -rf "$STATIC_PREFIX"
  mkdir -p "$STATIC_PREFIX"/{work,sysroot,notices}
  [ "$arch" = "$host" ] || unpack_foreign_libraries "$arch" "$STATIC_PREFIX/sysroot"
  say "Building static libcurl and cJSON for $arch from their source packages"
  flags="-O2 -fPIE -fstack-protector-strong -D_FORTIFY_SOURCE=2 -ffunction-sections -fdata-sections"
  flags+=" -ffile-prefix-map=$STATIC_PREFIX=. -I$STATIC_PREFIX/sysroot/usr/include/$TRIPLET"
  (
    cd "$STATIC_PREFIX/work" || exit
    private_apt "$host" source curl cjson
    quietly build_curl "$STATIC_PREFIX" "$TRIPLET" "$flags"
    quietly build_cjson "$STATIC_PREFIX" "$TRIPLET" "$flags"
    cp curl-*/COPYING ../notices/curl
    cp cjson-*/LICENSE ../notices/cjson
  )
  rm -rf "$STATIC_PREFIX/work"
  touch "$STATIC_PREFIX/.complete"
}
