#include "daemon/tokens.h"

#include "api/sha256.h"
#include "core/util/files.h"
#include "daemon/digest.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define FIRST_NAME "admin"
#define READ_ONLY "read-only"
#define READ_WRITE "read-write"

enum { SHORTEST_TOKEN = 16, TOKEN_SIZE = 256 };

static bool read_first(const char *state_dir, char token[TOKEN_SIZE])
{
    char path[PATH_MAX];
    FILE *file = fopen(vg_path_join(path, state_dir, "token"), "re");
    if (!file)
        return false;
    bool found = fscanf(file, "%255s", token) == 1 && strlen(token) >= SHORTEST_TOKEN;
    fclose(file);
    return found;
}

enum vg_status vg_tokens_prepare(const char *state_dir, struct vg_error *error)
{
    char path[PATH_MAX], token[TOKEN_SIZE];
    if (access(vg_path_join(path, state_dir, "token"), F_OK) == 0) {
        if (read_first(state_dir, token))
            return VG_OK;
        return vg_fail(error, VG_BAD_SETTING,
                       "%s must be readable and hold at least %d characters; remove it to have a new token made", path,
                       SHORTEST_TOKEN);
    }
    return vg_secret_save(path, error);
}

/* A browser's cookie holds the digest, so the name is a hash of that again: a listing of the folder opens nothing. */
static const char *path_of(char path[PATH_MAX], const char *state_dir, const char *digest)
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
    char token[TOKEN_SIZE], first[VG_SHA256_SIZE], path[PATH_MAX];
    if (strlen(digest) == sizeof first - 1 && read_first(state_dir, token)) {
        vg_sha256(token, strlen(token), first);
        if (gnutls_memcmp(first, digest, sizeof first) == 0) {
            *identity = (struct vg_identity){ FIRST_NAME, false };
            return true;
        }
    }
    return read_identity(path_of(path, state_dir, digest), identity);
}

/* Prints each to `out`, if that is given, and stops with `path` at the one called `name`. */
static bool walk(const char *state_dir, FILE *out, const char *name, char path[PATH_MAX])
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

static bool is_plain_name(const char *name)
{
    size_t length = 0;
    while (isalnum((unsigned char)name[length]) || (name[length] && strchr("-_.@", name[length])))
        length++;
    return length && !name[length] && length < sizeof(struct vg_identity){ 0 }.name;
}

enum vg_status vg_tokens_add(const char *state_dir, const char *name, bool read_only, FILE *out, struct vg_error *error)
{
    char path[PATH_MAX], token[VG_SHA256_SIZE], digest[VG_SHA256_SIZE], line[96];
    if (!is_plain_name(name))
        return vg_fail(error, VG_BAD_SETTING, "a token's name is 1 to 64 letters, digits and any of - _ . @");
    if (strcmp(name, FIRST_NAME) == 0 || walk(state_dir, NULL, name, path))
        return vg_fail(error, VG_CONFLICT, "there is a token called %s already; choose another name", name);
    if (mkdir(vg_path_join(path, state_dir, "tokens"), 0700) != 0 && errno != EEXIST)
        return vg_fail_errno(error, "cannot make %s", path);
    if (vg_secret_make(token, error))
        return error->status;
    vg_sha256(token, strlen(token), digest);
    int length = snprintf(line, sizeof line, "%s %s\n", name, read_only ? READ_ONLY : READ_WRITE);
    if (vg_file_replace(path_of(path, state_dir, digest), 0600, line, (size_t)length, error))
        return error->status;
    fprintf(out, "%s\n", token);
    return VG_OK;
}

enum vg_status vg_tokens_revoke(const char *state_dir, const char *name, struct vg_error *error)
{
    char path[PATH_MAX];
    if (strcmp(name, FIRST_NAME) == 0) {
        /* There must always be a way in, so this one is replaced. */
        if (unlink(vg_path_join(path, state_dir, "token")) != 0)
            return vg_fail_errno(error, "cannot remove %s", path);
        return vg_tokens_prepare(state_dir, error);
    }
    if (!walk(state_dir, NULL, name, path))
        return vg_fail(error, VG_NOT_FOUND, "there is no token called %.80s; --list-tokens shows them", name);
    if (unlink(path) != 0)
        return vg_fail_errno(error, "cannot remove %s", path);
    char folder[PATH_MAX];
    return vg_folder_sync(vg_path_join(folder, state_dir, "tokens"), error);
}

enum vg_status vg_tokens_list(const char *state_dir, FILE *out, struct vg_error *error)
{
    char path[PATH_MAX];
    fprintf(out, "%-24s %s\n", FIRST_NAME, READ_WRITE);
    walk(state_dir, out, NULL, path);
    return fflush(out) ? vg_fail_errno(error, "cannot write the list") : VG_OK;
}
