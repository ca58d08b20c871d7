#!/usr/bin/env bash
# Gathers all that bench/run needs in one folder, for a GPU host that has drivers and NumPy but no packages.
# usage: bench/bundle.sh FOLDER       after building with -DKERF_PEERS=ON; there: FOLDER/bench/run gpu
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd) out=${1:?usage: bench/bundle.sh FOLDER}
source "$root/cmake/packages.sh"
install_missing libvulkan1 libegl1 libopengl0 libgl1 libgles2 fonts-liberation
programs=("$root/build/kerf" "$root"/build/{first_picture,frame_gaps,ray_batches,vulkan_peer,slow_launch.so})
[[ -x $root/build/cuda_peer ]] && programs+=("$root/build/cuda_peer")

mkdir -p "$out/lib"
install -s "${programs[@]}" "$out"
"$root/bench/prepare_parts.sh" "$root/build/kerf" "$root/build/parts" "$root"/bench/parts/*.scad
cp -r "$root/bench" "$root/kernels" "$root/scenes" "$root/build/parts" /usr/share/glmark2/models/bunny.obj "$out"
mkdir -p "$out/fonts"
cp /usr/share/fonts/truetype/liberation/LiberationSans-*.ttf "$out/fonts"
echo '<fontconfig><dir prefix="relative">.</dir></fontconfig>' >"$out/fonts/fonts.conf"
loaders=(/usr/lib/"$(uname -m)"-linux-gnu/lib{vulkan.so.1,EGL.so.1,OpenGL.so.0,GL.so.1,GLESv2.so.2})
hosts_own='/lib(c|m|dl|pthread|rt|stdc\+\+|gcc_s|OpenCL|cuda|nvrtc)\.so'
ldd "${programs[@]}" "${loaders[@]}" | awk '$3 ~ /^\// { print $3 }' | sort -u | grep -Ev "$hosts_own" |
  xargs cp -Lft "$out/lib" "${loaders[@]}"
du -sh "$out"
