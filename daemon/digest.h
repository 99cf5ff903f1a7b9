/* SHA-256 digests and secrets, as lower-case hexadecimal. */
#pragma once

#include "api/sha256.h"
#include "core/util/status.h"

#include <stdbool.h>

/* Makes a random secret, in the form of a digest. */
enum vg_status vg_secret_make(char secret[VG_SHA256_SIZE], struct vg_error *error);

/* Writes a new secret to the file, as a line. */
enum vg_status vg_secret_save(const char *path, struct vg_error *error);

/* The HMAC of `text`. */
enum vg_status vg_digest_sign(const char *key, const char *text, char digest[VG_SHA256_SIZE], struct vg_error *error);

/* Reads the whole file, unless `*cancelled` becomes true. */
enum vg_status vg_digest_file(const char *path, const _Atomic bool *cancelled, char digest[VG_SHA256_SIZE],
                              struct vg_error *error);
