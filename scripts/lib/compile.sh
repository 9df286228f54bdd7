# shellcheck shell=bash
# Each variant of the binary has its own tree under build/.

# shellcheck source=scripts/lib/static.sh
. "$ROOT/scripts/lib/static.sh"

compile() {
  local variant=$1 tree=$ROOT/build/$1
  shift
  need_c_libraries
  say "Building: $variant"
  # CMake's cache would keep a path or an option that no longer applies.
  [ "$(cat "$tree/.options" 2>/dev/null)" = "$ROOT $*" ] || rm -rf "$tree"
  quietly cmake -S "$ROOT" -B "$tree" -G Ninja "$@"
  echo "$ROOT $*" >"$tree/.options"
  quietly cmake --build "$tree"
}

# Leaves build/static-ARCH/terraform-provider-spot.
compile_static() {
  local arch=$1 cross=()
  need_c_libraries
  need_static_libraries "$arch"
  if [ "$arch" != "$(dpkg --print-architecture)" ]; then
    local sysroot=$STATIC_PREFIX/sysroot
    cross=(-DCMAKE_SYSTEM_NAME=Linux -DCMAKE_C_COMPILER="$TRIPLET-gcc"
      -DCMAKE_C_FLAGS="-idirafter $sysroot/usr/include/$TRIPLET -idirafter $sysroot/usr/include"
      -DCMAKE_EXE_LINKER_FLAGS="-L$sysroot/usr/lib/$TRIPLET")
  fi
  compile "static-$arch" -DBUILD_TESTING=OFF -DSPOT_STATIC_PREFIX="$STATIC_PREFIX" "${cross[@]}"
}
