# shellcheck shell=bash
# Fetches Debian's packages into the cache. apt checks each against the archive's signed index.

# Runs apt-get or apt-cache on a private copy of the machine's sources, which stay untouched.
private_apt() {
  local program=$1 arch=$2 state=$CACHE/apt-$2 codename file
  shift 2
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
  "$program" "${options[@]}" "$@"
}

# Prints the versions of a package that the archive lists, newest first. $3 is Packages or Sources.
listed_versions() {
  # apt takes a second to answer, and its lists are fetched once a day.
  local answer versions
  answer=$CACHE/apt-$1/$3-$2-$(date +%F)
  if [ ! -s "$answer" ]; then
    versions=$(private_apt apt-cache "$1" madison "$2" | awk -F' *[|] *' -v kind="$3" '$3 ~ kind "$" { print $2 }' | sort -ruV)
    printf '%s' "${versions:+$versions$'\n'}" >"$answer"
  fi
  cat "$answer"
}

# The two functions below fetch into the working directory, and print a line for the list of
# components: the name, the version that was taken, and the newest that Debian has. A mirror can
# list an update that it does not serve.

fetch_newest_binary() {
  local arch=$1 package=$2 versions version
  mapfile -t versions < <(listed_versions "$arch" "$package" Packages)
  for version in "${versions[@]}"; do
    private_apt apt-get "$arch" download "$package=$version" &>/dev/null || continue
    echo "$package $version ${versions[0]}"
    return
  done
  die "cannot fetch $package for $arch"
}

# Unpacks the source as the directory $1. $2 is what its version must start with.
fetch_newest_source() {
  local package=$1 pin=$2 host versions index version upstream
  host=$(dpkg --print-architecture)
  mapfile -t versions < <(listed_versions "$host" "$package" Sources)
  for index in "${!versions[@]}"; do
    version=${versions[index]} upstream=${versions[index]%-*}
    [[ $version == "$pin"* ]] || continue
    if private_apt apt-get "$host" source "$package=$version" &>/dev/null; then
      mv "$package"-*/ "$package"
    elif [[ ${versions[index + 1]:-} != "$upstream"-* ]] &&
      private_apt apt-get "$host" source --tar-only "$package=$version" &>/dev/null; then
      # A newer upstream release has more fixes than the one before it has with Debian's patches.
      mkdir "$package"
      tar -xf "${package}_$upstream".orig.tar.gz -C "$package" --strip-components=1
      version=$upstream
    else
      continue
    fi
    echo "$package $version ${versions[0]}"
    return
  done
  die "cannot fetch the source of $package $pin"
}
