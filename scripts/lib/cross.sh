# shellcheck shell=bash
# Cross-builds for macOS and Windows with zig, which brings each system's headers.

ZIG_VERSION=0.15.2

need_zig() {
  local prefix=$CACHE/zig-$ZIG_VERSION
  export ZIG_GLOBAL_CACHE_DIR=$prefix/cache ZIG_LOCAL_CACHE_DIR=$prefix/cache
  if [ ! -e "$prefix/.complete" ]; then
    need_apt python3 python3-venv
    say "Installing zig $ZIG_VERSION"
    /usr/bin/python3 -m venv "$prefix"
    quietly "$prefix/bin/pip" install "ziglang==$ZIG_VERSION"
    touch "$prefix/.complete"
  fi
  ZIG=$(echo "$prefix"/lib/python3*/site-packages/ziglang/zig)
}

# Sets SOURCES to the unpacked sources. A new version of any of them makes a new directory.
need_sources() {
  local pins=$ROOT/scripts/lib/sources.txt host package pin versions
  host=$(dpkg --print-architecture)
  need_apt dpkg-dev
  versions=$(while read -r package pin; do
    echo "$pin" && listed_versions "$host" "$package" Sources
  done < <(grep -v '^#' "$pins") | sha256sum | cut -c1-12)
  SOURCES=$CACHE/sources-$versions
  [ ! -e "$SOURCES/.complete" ] || return 0

  say "Fetching the sources of the libraries"
  rm -rf "$SOURCES"
  mkdir -p "$SOURCES"
  (
    cd "$SOURCES" || exit
    while read -r package pin; do fetch_newest_source "$package" "$pin"; done < <(grep -v '^#' "$pins") >components.txt
    fetch_newest_source cmocka 1.1. >/dev/null # For the unit tests alone.
    rm -f ./*.tar.* ./*.dsc
    # These would need Apple's frameworks: a local time zone, and a lookup for NAT64 networks.
    sed -i 's/defined(__APPLE__)/0/' abseil/absl/time/internal/cctz/src/time_zone_lookup.cc
    sed -i '/define CURL_OSX_CALL_COPYPROXIES/d' curl/lib/curl_setup.h
    sed -i -e '/SystemConfiguration/d' curl/CMakeLists.txt
  )
  touch "$SOURCES/.complete"
}

write_zig_wrappers() {
  local folder=$1 target=$2 tool
  mkdir -p "$folder"
  for tool in cc c++; do
    printf '#!/usr/bin/env bash\nexec %q %s -target %s -g0 "$@"\n' "$ZIG" "$tool" "$target" >"$folder/zig-$tool"
  done
  for tool in ar ranlib; do
    printf '#!/usr/bin/env bash\nexec %q %s "$@"\n' "$ZIG" "$tool" >"$folder/zig-$tool"
  done
  chmod +x "$folder"/zig-*
}

# OpenSSL records its paths, its compiler's and the time, so none of them may be this machine's.
build_openssl() {
  local prefix=$1 configuration=$2
  cp -r "$SOURCES/openssl" openssl &&
    cd openssl &&
    export PATH=$prefix/bin:$PATH SOURCE_DATE_EPOCH=0 &&
    CC=zig-cc AR=zig-ar RANLIB=zig-ranlib perl Configure "$configuration" --prefix=/ --libdir=lib \
      --openssldir=/etc/ssl -Os -w -fstack-protector-strong -DOPENSSL_NO_APPLE_CRYPTO_RANDOM \
      no-{shared,module,dso,engine,async,legacy,autoload-config,tests,asm,ui-console,comp,dtls} \
      no-{aria,bf,blake2,camellia,cast,cmp,cms,ct,ec2m,gost,idea,md4,mdc2,rc2,rc4,rmd160} \
      no-{scrypt,seed,siphash,siv,sm2,sm3,sm4,srp,srtp,ts,whirlpool} &&
    make -j "$JOBS" build_libs &&
    mkdir -p "$prefix"/{include/openssl,lib/pkgconfig} &&
    cp include/openssl/*.h "$prefix/include/openssl" &&
    cp libcrypto.a libssl.a "$prefix/lib" &&
    printf 'Name: openssl\nDescription: openssl\nVersion: 3.0\nLibs: -lssl -lcrypto\n' >"$prefix/lib/pkgconfig/openssl.pc"
}

# Sets STATIC_PREFIX, and CROSS_OPTIONS for CMake.
need_cross_libraries() {
  local platform=$1 system target openssl recipe
  case $platform in
  darwin_amd64) system=Darwin target=x86_64-macos.12.0 openssl=darwin64-x86_64-cc ;;
  darwin_arm64) system=Darwin target=aarch64-macos.12.0 openssl=darwin64-arm64-cc ;;
  windows_amd64) system=Windows target=x86_64-windows-gnu openssl=mingw64 ;;
  *) die "there is no platform $platform" ;;
  esac
  need_zig
  need_sources
  recipe=$(cat "$ROOT"/scripts/lib/cross.sh "$ROOT"/scripts/lib/cross/* "$SOURCES/components.txt" | sha256sum | cut -c1-12)
  STATIC_PREFIX=$CACHE/$platform-$recipe
  CROSS_OPTIONS=(--toolchain "$ROOT/scripts/lib/cross/toolchain.cmake" -DCROSS_SYSTEM="$system" -DCROSS_TOOLS="$STATIC_PREFIX/bin")
  [ ! -e "$STATIC_PREFIX/.complete" ] || return 0

  say "Building the libraries for $platform; the first time takes some minutes"
  rm -rf "$STATIC_PREFIX"
  mkdir -p "$STATIC_PREFIX"/{work,notices}
  write_zig_wrappers "$STATIC_PREFIX/bin" "$target"
  (
    cd "$STATIC_PREFIX/work" || exit
    (quietly build_openssl "$STATIC_PREFIX" "$openssl")
    quietly cmake -S "$ROOT/scripts/lib/cross" -B libraries -G Ninja "${CROSS_OPTIONS[@]}" \
      -DSOURCES="$SOURCES" -DCMAKE_INSTALL_PREFIX="$STATIC_PREFIX"
    quietly cmake --build libraries --target install -j "$JOBS"
    [ "$system" = Windows ] || quietly build_curl "$SOURCES/curl" "$STATIC_PREFIX" "${CROSS_OPTIONS[@]}" \
      -DCMAKE_C_FLAGS="-Os -w -fstack-protector-strong -ffile-prefix-map=$SOURCES/=" \
      -DCMAKE_PREFIX_PATH="$STATIC_PREFIX" -DSYSTEMCONFIGURATION_FRAMEWORK=unused -DCOREFOUNDATION_FRAMEWORK=unused
  )
  rm -rf "$STATIC_PREFIX/work"
  touch "$STATIC_PREFIX/.complete"
}
