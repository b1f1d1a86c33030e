#!/bin/sh
# Starts the program of this script's name. Its libraries would look for their data where they were first installed.
self=$(readlink -f "$0")
home=${self%/*/*}/lib/oodscope

export FONTCONFIG_FILE="$home/fonts/fonts.conf"
export XKB_CONFIG_ROOT="${XKB_CONFIG_ROOT:-/usr/share/X11/xkb}"
export XLOCALEDIR="${XLOCALEDIR:-/usr/share/X11/locale}"
# The desktop's own plugins are for another build of Qt.
unset QT_PLUGIN_PATH QT_QPA_PLATFORM_PLUGIN_PATH
if [ -z "${SSL_CERT_FILE:-}${REQUESTS_CA_BUNDLE:-}${CURL_CA_BUNDLE:-}" ]; then
    for certificates in /etc/ssl/certs/ca-certificates.crt /etc/pki/tls/certs/ca-bundle.crt /etc/ssl/ca-bundle.pem /etc/ssl/cert.pem; do
        [ -r "$certificates" ] && export SSL_CERT_FILE="$certificates" && break
    done
fi
# Another PyTorch or Qt on the user's library path must not take the place of ours.
[ -z "${LD_LIBRARY_PATH:-}" ] || export LD_LIBRARY_PATH="$home/lib:$LD_LIBRARY_PATH"
exec "$home/bin/${self##*/}" "$@"
