#!/bin/sh
# Runs in a Debian root with a compiler, in /build. Leaves in /build/parts what Pi OS has and Debian
# lacks: the kernel modules that stand in for the board, and the package python3-lgpio.
set -eu
cd /build
mkdir -p modules parts lgpio

# Debian's kernels are built without gpio-sim, so take it from their source.
[ -d kernel ] || {
    mkdir kernel
    tar -xf /usr/src/linux-source-*.tar.xz -C kernel --strip-components=1 --wildcards \
        '*/drivers/gpio/*' '*/kernel/irq/irq_sim.c'
}
cp spi_recorder.c kernel/drivers/gpio/gpio-sim.c kernel/drivers/gpio/gpiolib.h modules
{
    # A module may not call irq_to_desc.
    sed 's/handle_simple_irq(irq_to_desc(irqnum))/generic_handle_irq(irqnum)/' kernel/kernel/irq/irq_sim.c
    printf '#include <linux/module.h>\nMODULE_LICENSE("GPL");\n'
} >modules/irq_sim.c
echo 'obj-m := irq_sim.o gpio-sim.o spi_recorder.o' >modules/Makefile
make -C /lib/modules/*/build M=/build/modules modules
cp modules/*.ko parts

tar -xf lgpio-*.tar.gz -C lgpio --strip-components=1
(cd lgpio && PYPI=1 python3 setup.py build --build-lib ../deb/usr/lib/python3/dist-packages)
mkdir -p deb/DEBIAN
cat >deb/DEBIAN/control <<END
Package: python3-lgpio
Version: 0.2.2
Architecture: amd64
Maintainer: hanoi-pi
Description: lgpio, built from its source release for the system test
END
dpkg-deb --build deb parts/python3-lgpio.deb
