#!/bin/sh
# Puts Backstep in your desktop's menu, and has it open .bsr replays. The game stays
# in this folder, so run this again if you move it.
set -eu
here=$(cd "$(dirname "$0")" && pwd)
data=${XDG_DATA_HOME:-$HOME/.local/share}
mkdir -p "$data/applications" "$data/mime/packages"

# A desktop entry's command has its own quoting, inside that of its values.
program=$(printf '%s' "$here/backstep" | sed 's/[\\"`$]/\\&/g; s/\\/\\\\/g; s/%/%%/g')
cat >"$data/applications/backstep.desktop" <<EOF
[Desktop Entry]
Type=Application
Name=Backstep
Comment=Fight a friend online, with one link
Exec="$program" %f
Icon=$here/backstep.png
Categories=Game;ActionGame;
MimeType=application/x-backstep-replay;
StartupWMClass=Backstep
EOF

cat >"$data/mime/packages/backstep.xml" <<EOF
<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-backstep-replay">
    <comment>Backstep replay</comment>
    <glob pattern="*.bsr"/>
  </mime-type>
</mime-info>
EOF

update-mime-database "$data/mime"
update-desktop-database "$data/applications"
echo "Backstep is in your menu. To undo that, remove $data/applications/backstep.desktop."
