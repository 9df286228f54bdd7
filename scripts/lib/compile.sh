# shellcheck shell=bash
# Each variant of the binary has its own tree under build/.

# shellcheck source=scripts/lib/debian.sh
. "$ROOT/scripts/lib/debian.sh"
# shellcheck source=scripts/lib/cross.sh
. "$ROOT/scripts/lib/cross.sh"
# shellcheck source=scripts/lib/static.sh
. "$ROOT/scripts/lib/static.sh"

configure() {
  local variant=$1 tree=$ROOT/build/$1
  shift
  need_c_libraries
  say "Building: $variant"
  # CMake's cache would keep a path or an option that no longer applies.
  [ "$(cat "$tree/.options" 2>/dev/null)" = "$ROOT $*" ] || rm -rf "$tree"
  quietly cmake -S "$ROOT" -B "$tree" -G Ninja "$@"
  echo "$ROOT $*" >"$tree/.options"
}

compile() {
  configure "$@"
  quietly cmake --build "$ROOT/build/$1"
}

# Leaves build/static/terraform-provider-spot, linked with the machine's libraries.
compile_static() {
  need_c_libraries
  need_static_libraries "$(dpkg --print-architecture)"
  compile static -DBUILD_TESTING=OFF -DSPOT_STATIC_PREFIX="$STATIC_PREFIX"
}

# Leaves the binary for a platform, such as linux_arm64, in build/PLATFORM. Sets STATIC_PREFIX.
compile_release() {
  local platform=$1 usr
  need_c_libraries
  if [[ $platform == linux_* ]]; then
    need_static_libraries "${platform#linux_}" release
    usr=$STATIC_PREFIX/sysroot/usr
    compile "$platform" -DBUILD_TESTING=OFF -DSPOT_STATIC_PREFIX="$STATIC_PREFIX" \
      -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_C_COMPILER="$TRIPLET-gcc" \
      -DCMAKE_EXE_LINKER_FLAGS="-L$usr/lib/$TRIPLET -Wl,-Map=link.map" \
      -DCMAKE_C_FLAGS="-isystem $usr/include/$TRIPLET -isystem $usr/include"
  else
    need_cross_libraries "$platform"
    PKG_CONFIG_LIBDIR=$STATIC_PREFIX/lib/pkgconfig compile "$platform" "${CROSS_OPTIONS[@]}" \
      -DSPOT_STATIC_PREFIX="$STATIC_PREFIX" -DBUILD_TESTING=OFF
  fi
}
