#!/bin/sh
# Does at each boot of the guest what a Pi's board and firmware do.
set -eu
insmod /host/parts/irq_sim.ko
insmod /host/parts/gpio-sim.ko
chip=/sys/kernel/config/gpio-sim/board
mkdir -p $chip/bank0
echo 54 >$chip/bank0/num_lines
echo pinctrl-bcm2711 >$chip/bank0/label
echo 1 >$chip/live

# gpiozero knows a board by this line: a Pi 4 B.
{ cat /proc/cpuinfo; printf 'Revision\t: c03111\nModel\t\t: Raspberry Pi 4 Model B Rev 1.1\n'; } >/run/cpuinfo
mount --bind /run/cpuinfo /proc/cpuinfo

if grep -qx dtparam=spi=on /boot/firmware/config.txt; then dtparam spi=on; fi
