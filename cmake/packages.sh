# The Debian and Ubuntu packages that kerf needs. Sourced by ./run, .ci/run and bench/run.
# A name that ends in ? is installed only where the system offers it.

build_packages=(
  g++ cmake ninja-build pkg-config ocl-icd-libopencl1 opencl-clhpp-headers pocl-opencl-icd libsdl2-dev libimgui-dev
  libglm-dev libcli11-dev nlohmann-json3-dev libfmt-dev libtbb-dev libopenexr-dev libstb-dev zlib1g-dev
  libboost-dev libxxhash-dev libfontconfig-dev libfreetype-dev libharfbuzz-dev libpolyclipping-dev libqhull-dev
  libzip-dev libpugixml-dev libdraco-dev libmeshoptimizer-dev libwebp-dev libutfcpp-dev libsimde-dev
  fonts-dejavu-core fonts-wqy-microhei fonts-liberation
)
test_packages=(
  libgtest-dev libgmock-dev libx11-dev xvfb xdotool python3-numpy python3-jsonschema locales x11-xkb-utils x11-utils
  libassimp-dev assimp-testmodels gltfpack 'openscad?'
)
deb_packages=(dpkg-dev file)
# For `./run package`. SDL is built with the headers of X11 and Wayland, which libsdl2-dev brings.
archive_packages=(dpkg-dev make autoconf automake libtool autopoint gettext gperf xz-utils python3-markdown)
windows_packages=(g++-mingw-w64-x86-64-posix)
wine_packages=(wine wine64)
bench_packages=(libembree-dev libassimp-dev libvulkan-dev glslang-tools glmark2-data python3-numpy)

declare -A oldest_release=([debian]=12 [ubuntu]=24.04)

# usage: refuse_old_system OS_RELEASE_FILE      Debian's testing has no version, and a derivative has its own.
refuse_old_system() (
  source "$1"
  oldest=${oldest_release[${ID-linux}]-}
  [[ $oldest && ${VERSION_ID-} ]] && dpkg --compare-versions "$VERSION_ID" lt "$oldest" || return 0
  echo "kerf needs Debian ${oldest_release[debian]}, Ubuntu ${oldest_release[ubuntu]} or later, and this is $PRETTY_NAME." >&2
  return 1
)

# A program needs the glibc that it was built with or a later one, and the libraries' options are those of one release.
require_debian_12() (
  source /etc/os-release
  [[ ${ID-}${VERSION_ID-} == debian12 ]] && return
  echo "The archives are made on Debian 12, and this is ${PRETTY_NAME-another system}. A container of it will do." >&2
  return 1
)

is_offered() { [[ $(LC_ALL=C apt-cache policy "^$1\$") =~ Candidate:\ [0-9] ]]; }

# Prints those that are not installed.
list_missing() {
  local package name
  for package in "$@"; do
    name=${package%\?}
    [[ ! $(dpkg-query -W -f '${db:Status-Status} ' "$name" 2>/dev/null) =~ (^| )installed ]] || continue
    if [[ $name == "$package" ]] || is_offered "$name"; then echo "$name"; fi
  done
}

install_missing() {
  if ! command -v dpkg-query >/dev/null; then
    echo "This is not Debian or Ubuntu. If the build fails, install your system's equivalents of: ${*%\?}" >&2
    return
  fi
  refuse_old_system /etc/os-release
  [[ $(list_missing "$@") ]] || return 0
  local missing as_root=()
  [[ $EUID -eq 0 ]] || as_root=(sudo)
  echo "Looking for the packages that are missing"
  "${as_root[@]}" apt-get update -qq
  mapfile -t missing < <(list_missing "$@")
  echo "Installing ${missing[*]}"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}"
}
