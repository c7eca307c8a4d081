#!/bin/sh
# Runs in the guest's root before it becomes a disk, and lays it out like Pi OS.
set -eu
mkdir -p /host /boot/firmware
echo raspberrypi >/etc/hostname
cat >/etc/fstab <<END
/dev/vda / ext4 defaults 0 0
/dev/vdb /boot/firmware vfat defaults 0 0
/dev/vdc /host ext4 ro 0 0
END

for group in spi gpio; do getent group $group || groupadd --system $group; done
cat >/etc/udev/rules.d/99-com.rules <<END
SUBSYSTEM=="spidev", GROUP="spi", MODE="0660"
SUBSYSTEM=="gpio", GROUP="gpio", MODE="0660"
END

cat >/etc/systemd/system/board.service <<END
[Unit]
DefaultDependencies=no
After=local-fs.target systemd-modules-load.service sys-kernel-config.mount systemd-udevd.service
Before=sysinit.target
[Service]
Type=oneshot
ExecStart=/bin/sh /host/clone/tests/system/board/power-on.sh
[Install]
WantedBy=sysinit.target
END
systemctl enable board.service
# These would start at times of their own, and take the one CPU from a test.
systemctl mask apt-daily.timer apt-daily-upgrade.timer dpkg-db-backup.timer e2scrub_all.timer \
    e2scrub_reap.service fstrim.timer systemd-tmpfiles-clean.timer

# The guest has no network: apt and pip find their packages on the host's share.
rm -f /etc/apt/sources.list /etc/apt/sources.list.d/*
echo 'deb [trusted=yes] file:/host/debs ./' >/etc/apt/sources.list
printf '[global]\nno-index = true\nfind-links = /host/wheels\n' >/etc/pip.conf

ln -sf /host/clone/tests/system/board/dtparam /usr/bin/dtparam
printf '#dtparam=spi=on\ndtparam=audio=on\n\n[cm4]\notg_mode=1\n' >/tmp/config.txt
echo 'console=ttyS0 root=/dev/vda quiet' >/tmp/cmdline.txt
rm -f /firmware.img
mkfs.vfat -C /firmware.img 16384
mcopy -i /firmware.img /tmp/config.txt /tmp/cmdline.txt ::
