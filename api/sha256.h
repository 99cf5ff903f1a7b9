/* SHA-256 digests, as lower-case hexadecimal text. */
#pragma once

#include <gnutls/crypto.h>
#include <stdlib.h>

enum { VG_SHA256_BYTES = 32, VG_SHA256_SIZE = 2 * VG_SHA256_BYTES + 1 };

static inline void vg_sha256_format(unsigned char *bytes, char text[VG_SHA256_SIZE])
{
    gnutls_hex_encode(&(gnutls_datum_t){ bytes, VG_SHA256_BYTES }, text, &(size_t){ VG_SHA256_SIZE });
}

/* The digest of all that `hash` has been given. */
static inline void vg_sha256_output(gnutls_hash_hd_t hash, char text[VG_SHA256_SIZE])
{
    unsigned char bytes[VG_SHA256_BYTES];
    gnutls_hash_output(hash, bytes);
    vg_sha256_format(bytes, text);
}

static inline void vg_sha256(const void *data, size_t size, char text[VG_SHA256_SIZE])
{
    unsigned char bytes[VG_SHA256_BYTES];
    /* Continuing after a failure would give every token the same digest. */
    if (gnutls_hash_fast(GNUTLS_DIG_SHA256, data, size, bytes) < 0)
        abort();
    vg_sha256_format(bytes, text);
}
