#include "daemon/digest.h"

#include "api/work_queue.h"
#include "core/util/files.h"

#include <stdio.h>
#include <string.h>
#include <sys/random.h>

enum vg_status vg_secret_make(char secret[VG_SHA256_SIZE], struct vg_error *error)
{
    uint8_t bytes[VG_SHA256_BYTES];
    if (getrandom(bytes, sizeof bytes, 0) != sizeof bytes)
        return vg_fail_errno(error, "cannot make a secret");
    vg_sha256_format(bytes, secret);
    return VG_OK;
}

enum vg_status vg_secret_save(const char *path, struct vg_error *error)
{
    char line[VG_SHA256_SIZE];
    if (vg_secret_make(line, error))
        return error->status;
    line[sizeof line - 1] = '\n';
    return vg_file_replace(path, 0600, line, sizeof line, error);
}

enum vg_status vg_digest_sign(const char *key, const char *text, char digest[VG_SHA256_SIZE], struct vg_error *error)
{
    uint8_t bytes[VG_SHA256_BYTES];
    if (!text || gnutls_hmac_fast(GNUTLS_MAC_SHA256, key, strlen(key), text, strlen(text), bytes))
        return vg_fail_memory(error);
    vg_sha256_format(bytes, digest);
    return VG_OK;
}

enum vg_status vg_digest_file(const char *path, const _Atomic bool *cancelled, char digest[VG_SHA256_SIZE],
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
    for (size_t size; !*cancelled && (size = fread(bytes, 1, sizeof bytes, file)) > 0;)
        gnutls_hash(hash, bytes, size);
    vg_sha256_output(hash, digest);

    enum vg_status status = ferror(file) ? vg_fail_errno(error, "cannot read the upload") : VG_OK;
    gnutls_hash_deinit(hash, NULL);
    fclose(file);
    return !status && *cancelled ? vg_fail_stopping(error) : status;
}
