#include "daemon/tokens.h"

#include "api/sha256.h"
#include "core/util/files.h"
#include "daemon/digest.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define ADMIN_NAME "admin"
#define READ_ONLY "read-only"
#define READ_WRITE "read-write"

enum { MIN_TOKEN_LENGTH = 16, TOKEN_SIZE = 256 };

static bool read_admin_token(const char *state_dir, char token[TOKEN_SIZE])
{
    char path[PATH_MAX];
    FILE *file = fopen(vg_path_join(path, state_dir, "token"), "re");
    if (!file)
        return false;

    bool found = fscanf(file, "%255s", token) == 1 && strlen(token) >= MIN_TOKEN_LENGTH;
    fclose(file);
    return found;
}

enum vg_status vg_tokens_prepare(const char *state_dir, struct vg_error *error)
{
    char path[PATH_MAX], token[TOKEN_SIZE];
    if (access(vg_path_join(path, state_dir, "token"), F_OK) != 0)
        return vg_secret_save(path, error);
    if (read_admin_token(state_dir, token))
        return VG_OK;
    return vg_fail(error, VG_BAD_SETTING,
                   "%s must be readable and hold at least %d characters; remove it to have a new token made", path,
                   MIN_TOKEN_LENGTH);
}

/* A browser's cookie holds the digest, so the file's name is a hash of the digest: listing the folder grants no
 * access. */
static const char *token_path(char path[PATH_MAX], const char *state_dir, const char *digest)
{
    char hash[VG_SHA256_SIZE];
    vg_sha256(digest, strlen(digest), hash);
    snprintf(path, PATH_MAX, "%s/tokens/%s", state_dir, hash);
    return path;
}

static bool read_identity(const char *path, struct vg_identity *identity)
{
    FILE *file = fopen(path, "re");
    if (!file)
        return false;

    char rights[16];
    bool found = fscanf(file, "%64s %15s", identity->name, rights) == 2;
    fclose(file);
    identity->read_only = !found || strcmp(rights, READ_WRITE) != 0;
    return found;
}

bool vg_tokens_identify(const char *state_dir, const char *digest, struct vg_identity *identity)
{
    char token[TOKEN_SIZE], admin_digest[VG_SHA256_SIZE], path[PATH_MAX];
    if (strlen(digest) == sizeof admin_digest - 1 && read_admin_token(state_dir, token)) {
        vg_sha256(token, strlen(token), admin_digest);
        if (gnutls_memcmp(admin_digest, digest, sizeof admin_digest) == 0) {
            *identity = (struct vg_identity){ ADMIN_NAME, false };
            return true;
        }
    }
    return read_identity(token_path(path, state_dir, digest), identity);
}

/* Prints each token to `out`, unless that is NULL. Stops at the one called `name`, and leaves its file in `path`. */
static bool scan_tokens(const char *state_dir, FILE *out, const char *name, char path[PATH_MAX])
{
    DIR *folder = opendir(vg_path_join(path, state_dir, "tokens"));
    if (!folder)
        return false;

    bool found = false;
    for (const struct dirent *entry; !found && (entry = readdir(folder));) {
        struct vg_identity identity;
        snprintf(path, PATH_MAX, "%s/tokens/%s", state_dir, entry->d_name);
        if (strlen(entry->d_name) != VG_SHA256_SIZE - 1 || !read_identity(path, &identity))
            continue;

        if (out)
            fprintf(out, "%-24s %s\n", identity.name, identity.read_only ? READ_ONLY : READ_WRITE);
        found = name && strcmp(identity.name, name) == 0;
    }

    closedir(folder);
    return found;
}

static bool is_valid_name(const char *name)
{
    size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_.@");
    return length && !name[length] && length < sizeof(struct vg_identity){ 0 }.name;
}

enum vg_status vg_tokens_add(const char *state_dir, const char *name, bool read_only, FILE *out, struct vg_error *error)
{
    char path[PATH_MAX], token[VG_SHA256_SIZE], digest[VG_SHA256_SIZE], line[96];
    if (!is_valid_name(name))
        return vg_fail(error, VG_BAD_SETTING, "a token's name is 1 to 64 letters, digits and any of - _ . @");
    if (strcmp(name, ADMIN_NAME) == 0 || scan_tokens(state_dir, NULL, name, path))
        return vg_fail(error, VG_CONFLICT, "there is a token called %s already; choose another name", name);

    if (mkdir(vg_path_join(path, state_dir, "tokens"), 0700) != 0 && errno != EEXIST)
        return vg_fail_errno(error, "cannot make %s", path);
    if (vg_secret_make(token, error))
        return error->status;

    vg_sha256(token, strlen(token), digest);
    int length = snprintf(line, sizeof line, "%s %s\n", name, read_only ? READ_ONLY : READ_WRITE);
    if (vg_file_replace(token_path(path, state_dir, digest), 0600, line, (size_t)length, error))
        return error->status;

    fprintf(out, "%s\n", token);
    return VG_OK;
}

enum vg_status vg_tokens_revoke(const char *state_dir, const char *name, struct vg_error *error)
{
    char path[PATH_MAX];
    if (strcmp(name, ADMIN_NAME) == 0) {
        /* There must always be a way in, so this one is replaced. */
        if (unlink(vg_path_join(path, state_dir, "token")) != 0)
            return vg_fail_errno(error, "cannot remove %s", path);
        return vg_tokens_prepare(state_dir, error);
    }

    if (!scan_tokens(state_dir, NULL, name, path))
        return vg_fail(error, VG_NOT_FOUND, "there is no token called %.80s; --list-tokens shows them", name);
    if (unlink(path) != 0)
        return vg_fail_errno(error, "cannot remove %s", path);

    char folder[PATH_MAX];
    return vg_folder_sync(vg_path_join(folder, state_dir, "tokens"), error);
}

enum vg_status vg_tokens_list(const char *state_dir, FILE *out, struct vg_error *error)
{
    char path[PATH_MAX];
    fprintf(out, "%-24s %s\n", ADMIN_NAME, READ_WRITE);
    scan_tokens(state_dir, out, NULL, path);
    return fflush(out) ? vg_fail_errno(error, "cannot write the list") : VG_OK;
}
