#include "daemon/jobs/digest.h"

#include "daemon/jobs/chore.h"

#include <gnutls/gnutls.h>

#include <gnutls/crypto.h>
#include <stdio.h>
#include <string.h>

void vg_digest_format(const uint8_t bytes[VG_DIGEST_BYTES], char digest[VG_DIGEST_TEXT_SIZE])
{
    for (int i = 0; i < VG_DIGEST_BYTES; i++)
        snprintf(digest + 2 * i, 3, "%02x", bytes[i]);
}

enum vg_status vg_digest_sign(const char *key, const char *text, char digest[VG_DIGEST_TEXT_SIZE],
                              struct vg_error *error)
{
    uint8_t bytes[VG_DIGEST_BYTES];
    if (!text || gnutls_hmac_fast(GNUTLS_MAC_SHA256, key, strlen(key), text, strlen(text), bytes))
        return vg_fail_memory(error);
    vg_digest_format(bytes, digest);
    return VG_OK;
}

enum vg_status vg_digest_file(const char *path, const _Atomic bool *give_up, char digest[VG_DIGEST_TEXT_SIZE],
                              struct vg_error *error)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return vg_fail_errno(error, "cannot read the upload");
    gnutls_hash_hd_t hash;
    if (gnutls_hash_init(&hash, GNUTLS_DIG_SHA256)) {
        fclose(file);
        return vg_fail_memory(error);
    }
    uint8_t bytes[1 << 16];
    for (size_t size; !*give_up && (size = fread(bytes, 1, sizeof bytes, file)) > 0;)
        gnutls_hash(hash, bytes, size);
    enum vg_status status = ferror(file) ? vg_fail_errno(error, "cannot read the upload")
                            : *give_up   ? vg_fail_stopping(error)
                                         : VG_OK;
    gnutls_hash_deinit(hash, bytes);
    vg_digest_format(bytes, digest);
    fclose(file);
    return status;
}
