# Sourced by `play` and `test`: installs the system packages that are missing, and only those.

# One need a line: how to tell that it is met, then its package for apt, dnf and pacman.
PLAY_NEEDS='
command cc                    gcc                 gcc                 gcc
command pkg-config            pkg-config          pkgconf-pkg-config  pkgconf
headers alsa                  libasound2-dev      alsa-lib-devel      alsa-lib
headers wayland-client        libwayland-dev      wayland-devel       wayland
library libxkbcommon-x11.so.0 libxkbcommon-x11-0  libxkbcommon-x11    libxkbcommon-x11
library libX11-xcb.so.1       libx11-xcb1         libX11-xcb          libx11
library libXcursor.so.1       libxcursor1         libXcursor          libxcursor
library libXi.so.6            libxi6              libXi               libxi
library libvulkan.so.1        libvulkan1          vulkan-loader       vulkan-icd-loader
driver  *                     mesa-vulkan-drivers mesa-vulkan-drivers vulkan-swrast
'
TEST_NEEDS="$PLAY_NEEDS"'
driver  lvp*                  mesa-vulkan-drivers mesa-vulkan-drivers      vulkan-swrast
command Xvfb                  xvfb                xorg-x11-server-Xvfb     xorg-server-xvfb
font    [Dd]roid*[Ff]allback* fonts-droid-fallback google-droid-sans-fonts  ttf-droid
command xdotool               xdotool             xdotool                  xdotool
'

is_met() {
    case $1 in
        command) command -v "$2" ;;
        headers) pkg-config --exists "$2" ;;
        library) PATH=$PATH:/sbin:/usr/sbin ldconfig -p | grep -F "$2" ;;
        font) find /usr/share/fonts -name "$2" | grep . ;;
        driver) compgen -G "/usr/share/vulkan/icd.d/$2.json" || compgen -G "/etc/vulkan/icd.d/$2.json" ;;
    esac >/dev/null 2>&1
}

install_missing() {
    [[ $(uname) == Linux ]] || return 0
    local manager='' candidate kind name apt dnf pacman missing=() sudo=()
    for candidate in pacman dnf apt-get; do
        if command -v "$candidate" >/dev/null; then manager=$candidate; fi
    done

    while read -r kind name apt dnf pacman; do
        if [[ -z $kind ]] || is_met "$kind" "$name"; then continue; fi
        case $manager in
            dnf) candidate=$dnf ;;
            pacman) candidate=$pacman ;;
            *) candidate=$apt ;;
        esac
        [[ " ${missing[*]-} " == *" $candidate "* ]] || missing+=("$candidate")
    done <<<"$1"
    ((${#missing[@]})) || return 0

    if [[ -z $manager ]]; then
        echo "Found no apt, dnf or pacman. If the build fails, install what Debian calls: ${missing[*]}" >&2
        return 0
    fi
    echo "Installing missing system packages with $manager: ${missing[*]}" >&2
    ((EUID == 0)) || sudo=(sudo)
    case $manager in
        apt-get)
            "${sudo[@]}" apt-get update
            "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends "${missing[@]}"
            ;;
        dnf) "${sudo[@]}" dnf install -y "${missing[@]}" ;;
        pacman) "${sudo[@]}" pacman -S --needed --noconfirm "${missing[@]}" ;;
    esac >&2
}
