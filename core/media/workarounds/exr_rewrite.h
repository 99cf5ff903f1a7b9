/* Workaround: rewriting an EXR file, in memory, as the simplest file that shows one of its pictures.
 *
 * FFmpeg's EXR decoder ignores the display window's origin, and its `part` option fails on a file's last part. Its
 * `layer` option is fixed while it is open, and takes channels such as a depth pass's Z for colours. So the wanted part
 * becomes the only one, its wanted channels the only ones with names, and its display window starts at (0, 0). No pixel
 * is moved. This relies on the decoder skipping unknown channels, without checking their order or for duplicates.
 *
 * Versions: FFmpeg 5.1 to 8.
 * Remove when: OpenEXRCore decompresses DWA on the oldest system that we support. Version 3.1.5 does not. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    VG_EXR_PREAMBLE_BYTES = 8, /* the magic number, the version and the flags, before the first header */
    VG_EXR_FLAGS_BYTE = 5,
    VG_EXR_TILED_FLAG = 0x02,
    VG_EXR_MULTI_PART_FLAG = 0x10,
    VG_EXR_CHANNEL_INFO_BYTES = 16, /* after each channel's name: its type and sampling */
};

/* A file has every part's header, then every part's table of chunk offsets, then the chunks. This says where the pieces
 * of one picture are, in bytes from the start of the file. */
struct vg_exr_location {
    size_t header_start, header_end;
    size_t channels_start, channels_end; /* the value of that attribute, which follows its size */
    size_t data_window, display_window;  /* the values of those attributes */
    size_t red, green, blue;             /* the channels' names; luminance alone is `green`, and the others are 0 */
    size_t table_start, chunk_count;
    bool tiled;
};

/* Rewrites the `size` bytes of a file in place. The location must lie within them. */
void vg_exr_rewrite(uint8_t *file, size_t size, const struct vg_exr_location *picture);
