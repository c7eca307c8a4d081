#!/bin/sh
# Does at each boot of the guest what a Pi's board and firmware do.
set -eu
insmod /host/parts/irq_sim.ko
insmod /host/parts/gpio-sim.ko

# A Pi 5 has five chips, which kernels number as they please. gpiozero guesses 4 or 0 for the
# header. Here both open and have the lines, so that a wrong choice fails in silence.
board=/sys/kernel/config/gpio-sim/board
for bank in 0 1 2 3 4; do
    mkdir -p $board/bank$bank
    echo 54 >$board/bank$bank/num_lines
    echo gpio-brcmstb@$bank >$board/bank$bank/label
done
echo pinctrl-rp1 >$board/bank2/label
echo 1 >$board/live

# gpiozero knows a board by this line.
{ cat /proc/cpuinfo; printf 'Revision\t: c04170\nModel\t\t: Raspberry Pi 5 Model B Rev 1.0\n'; } >/run/cpuinfo
mount --bind /run/cpuinfo /proc/cpuinfo

if grep -qx dtparam=spi=on /boot/firmware/config.txt; then dtparam spi=on; fi
