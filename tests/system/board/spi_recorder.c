// SPDX-License-Identifier: GPL-2.0 OR MIT
// An SPI controller with no wires, which puts the kernel's own spidev at /dev/spidev0.0.
// Each transfer is appended to debugfs "spi-transfers": its length (32 bits, little-endian),
// then its bytes.
#include <linux/debugfs.h>
#include <linux/module.h>
#include <linux/platform_device.h>
#include <linux/spi/spi.h>
#include <linux/vmalloc.h>

#define CAPACITY (64 << 20)

static struct debugfs_blob_wrapper record;

static int transfer_one(struct spi_controller *bus, struct spi_device *device,
			struct spi_transfer *transfer)
{
	__le32 length = cpu_to_le32(transfer->len);

	if (!transfer->tx_buf || record.size + sizeof(length) + transfer->len > CAPACITY)
		return -ENOSPC;
	memcpy(record.data + record.size, &length, sizeof(length));
	memcpy(record.data + record.size + sizeof(length), transfer->tx_buf, transfer->len);
	smp_wmb();
	record.size += sizeof(length) + transfer->len;
	return 0;
}

static int __init recorder_init(void)
{
	// spidev binds to this name, among a few others.
	struct spi_board_info panel = { .modalias = "dh2228fv", .max_speed_hz = 32000000 };
	struct platform_device *parent = platform_device_register_simple("spi-recorder", -1, NULL, 0);
	struct spi_controller *bus;
	int error;

	if (IS_ERR(parent))
		return PTR_ERR(parent);
	record.data = vzalloc(CAPACITY);
	bus = __spi_alloc_controller(&parent->dev, 0, false);
	if (!record.data || !bus)
		return -ENOMEM;
	debugfs_create_blob("spi-transfers", 0400, NULL, &record);
	bus->bus_num = 0;
	bus->num_chipselect = 1;
	bus->mode_bits = SPI_CPOL | SPI_CPHA | SPI_CS_HIGH | SPI_NO_CS;
	bus->transfer_one = transfer_one;
	error = spi_register_controller(bus);
	if (error)
		return error;
	return spi_new_device(bus, &panel) ? 0 : -ENODEV;
}

module_init(recorder_init);
MODULE_DESCRIPTION("Records SPI transfers for the hanoi-pi system test");
MODULE_LICENSE("Dual MIT/GPL");
