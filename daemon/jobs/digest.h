/* SHA-256 digests, as lower-case hexadecimal. */
#pragma once

#include "core/base/status.h"

#include <stdbool.h>
#include <stdint.h>

enum { VG_DIGEST_BYTES = 32, VG_DIGEST_TEXT_SIZE = 2 * VG_DIGEST_BYTES + 1 };

void vg_digest_format(const uint8_t bytes[VG_DIGEST_BYTES], char digest[VG_DIGEST_TEXT_SIZE]);

/* The HMAC of `text`. */
enum vg_status vg_digest_sign(const char *key, const char *text, char digest[VG_DIGEST_TEXT_SIZE],
                              struct vg_error *error);

/* Reads the whole file, unless `*give_up` becomes true. */
enum vg_status vg_digest_file(const char *path, const _Atomic bool *give_up, char digest[VG_DIGEST_TEXT_SIZE],
                              struct vg_error *error);
