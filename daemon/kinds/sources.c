#include "daemon/kinds/sources.h"

#include "api/json/json.h"
#include "api/options/options.h"
#include "core/util/address.h"
#include "core/util/arithmetic.h"
#include "core/util/files.h"

#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

const char *const vg_clip_sources[] = { "clip", "left", "right", NULL };

/* Removes ".", ".." and doubled slashes from an absolute path, without touching the disk. Returns `normal`. */
static char *normalize_path(const char *path, char normal[PATH_MAX])
{
    size_t length = 0;
    for (size_t part; *(path += strspn(path, "/")); path += part) {
        part = strcspn(path, "/");
        if (part == 2 && strncmp(path, "..", 2) == 0) {
            while (length > 0 && normal[--length] != '/')
                continue;
        } else if ((part != 1 || *path != '.') && length + part + 2 <= PATH_MAX) {
            normal[length++] = '/';
            memcpy(normal + length, path, part);
            length += part;
        }
    }

    normal[length] = '\0';
    return normal;
}

/* The innermost folder decides, so a media root may lie in the state directory, and the other way round. */
static bool is_under_media_root(const struct vg_engine *engine, const char *path)
{
    if (vg_path_within(path, engine->jobs_dir) || vg_path_within(path, engine->spool_dir))
        return false;

    const char *in_state = vg_path_within(path, engine->state_dir);
    for (const char *const *root = engine->settings->media_roots; *root; root++) {
        char normal[PATH_MAX];
        const char *in_root = vg_path_within(path, normalize_path(*root, normal));
        if (in_root && (!in_state || in_root > in_state))
            return true;
    }
    return false;
}

static enum vg_status admit_path(struct vg_job *job, const char *name, const char *path, const char *spool,
                                 struct vg_error *error)
{
    char normal[PATH_MAX];
    const char *upload = vg_path_within(normalize_path(path, normal), spool);
    if (upload && *upload) {
        json_object_del(job->public_options, name);
        json_object_del(job->public_options, VG_UPLOAD_NAMES);
        return json_object_set_new(job->options, name, json_string(upload)) ? vg_fail_memory(error) : VG_OK;
    }

    const char *first_root = job->engine->settings->media_roots[0];
    if (!first_root)
        return vg_fail(error, VG_PATH_REFUSED,
                       "%s is a path, and the daemon has no media root; upload the file, or start it with --media-root",
                       name);
    if (!is_under_media_root(job->engine, normal))
        return vg_fail(error, VG_PATH_REFUSED,
                       "%.400s is not under a media root; upload the file, or move it under one, such as %.200s", path,
                       first_root);
    return VG_OK;
}

enum vg_status vg_sources_admit_file(struct vg_job *job, const char *name, const char *spool, const char *other_forms,
                                     struct vg_error *error)
{
    const char *path = vg_json_get_text(job->options, name);
    if (!path)
        return VG_OK;

    /* The message does not quote the text, since it may be a URL with a password. */
    if (path[0] != '/')
        return vg_fail(error, VG_PATH_REFUSED,
                       "%s must be an upload (with curl, -F %s=@FILE), an absolute path under a media root%s", name,
                       name, other_forms);
    return admit_path(job, name, path, spool, error);
}

enum vg_status vg_sources_admit_files(struct vg_job *job, const char *spool, const char *other_forms,
                                      struct vg_error *error)
{
    for (const char *const *name = job->kind->sources; *name; name++)
        if (vg_sources_admit_file(job, *name, spool, other_forms, error))
            return error->status;
    return VG_OK;
}

enum vg_status vg_sources_admit_url(struct vg_job *job, const char *name, const char *const *schemes,
                                    struct vg_error *error)
{
    const char *url = vg_json_get_text(job->options, name);
    enum vg_status status = vg_url_check(url, schemes, job->engine->settings->allowed_hosts, error);
    if (status)
        return vg_fail(error, status, "%s: %s", name, error->detail);

    char *masked = vg_url_origin_only(url);
    int failed = json_object_set_new(job->public_options, name, json_string(masked));
    free(masked);
    return failed ? vg_fail_memory(error) : VG_OK;
}

static bool is_path(const char *text)
{
    return text[0] == '/';
}

bool vg_is_upload(const char *text)
{
    return !is_path(text) && !vg_is_rtsp_url(text);
}

bool vg_sources_any(const json_t *options, const char *const *names, bool (*test)(const char *text))
{
    for (; *names; names++)
        if (vg_json_get_text(options, *names) && test(vg_json_get_text(options, *names)))
            return true;
    return false;
}

const char *vg_sources_upload(const struct vg_job *job, const char *name)
{
    const char *text = vg_json_get_text(job->options, name);
    return text && vg_is_upload(text) ? text : NULL;
}

bool vg_sources_have_uploads(const struct vg_job *job)
{
    return vg_sources_any(job->options, job->kind->sources, vg_is_upload);
}

bool vg_sources_are_kept(const struct vg_job *job)
{
    return json_is_true(json_object_get(job->options, "keep_source"));
}

void vg_sources_hide_spool(const struct vg_job *job, struct vg_error *error)
{
    char spool[PATH_MAX];
    size_t length = strlen(vg_job_spool(job->engine, job, spool));

    for (char *found; (found = strstr(error->detail, spool));) {
        const char *rest = found + length + (found[length] == '/');
        memmove(found, rest, strlen(rest) + 1);
    }
}

/* Only a worker can tell which frames of a sequence exist, so its folder stands for it. */
static bool is_missing(const char *path)
{
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    bool may_be_sequence = strpbrk(strrchr(path, '/'), "%#@$");

    struct stat status;
    return lstat(may_be_sequence ? dirname(copy) : path, &status) != 0 && errno == ENOENT;
}

enum vg_status vg_sources_check_present(const struct vg_job *job, struct vg_error *error)
{
    char spool[PATH_MAX];
    if (vg_sources_have_uploads(job) && access(vg_job_spool(job->engine, job, spool), F_OK) != 0 && errno == ENOENT)
        return vg_fail(error, VG_CONFLICT, "the job's uploads are missing from the spool; submit them again");

    for (const char *const *name = job->kind->sources; *name; name++) {
        const char *path = vg_json_get_text(job->options, *name);
        if (path && is_path(path) && is_missing(path))
            return vg_fail(error, VG_CONFLICT, "%.400s does not exist; put it back or mount its share, and retry",
                           path);
    }
    return VG_OK;
}

char *vg_sources_label(const struct vg_job *job)
{
    const char *text = NULL;
    for (const char *const *name = job->kind->sources; *name && !text; name++)
        text = vg_json_get_text(job->options, *name);
    if (!text)
        return strdup("");
    if (vg_is_rtsp_url(text))
        return vg_url_origin_only(text);

    /* This basename() drops the final slash of a folder's path, in place. */
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s", text);
    return strdup(basename(path));
}

json_t *vg_sources_options(const struct vg_job *job)
{
    json_t *options = json_deep_copy(job->options);
    json_object_del(options, "webhook");
    if (job->secrets)
        options = vg_json_join(options, json_incref(job->secrets));

    char spool[PATH_MAX];
    vg_job_spool(job->engine, job, spool);
    for (const char *const *name = job->kind->sources; *name; name++)
        if (vg_sources_upload(job, *name))
            options = vg_json_join(options, json_pack("{ss++}", *name, spool, "/", vg_sources_upload(job, *name)));
    return options;
}

json_t *vg_sources_push_media_roots(json_t *roots, const struct vg_engine *engine)
{
    const char *const forbidden[] = { engine->state_dir, engine->jobs_dir, engine->spool_dir };
    for (size_t i = 0; i < VG_COUNT(forbidden); i++)
        roots = vg_json_push(roots, json_sprintf("!%s", forbidden[i]));
    for (const char *const *root = engine->settings->media_roots; *root; root++)
        roots = vg_json_push(roots, vg_json_text(*root));
    return roots;
}

json_t *vg_sources_roots(const struct vg_job *job)
{
    const struct vg_engine *engine = job->engine;
    char spool[PATH_MAX];
    json_t *roots = vg_sources_have_uploads(job) ? json_pack("[s]", vg_job_spool(engine, job, spool)) : json_array();
    return vg_sources_any(job->options, job->kind->sources, is_path) ? vg_sources_push_media_roots(roots, engine)
                                                                     : roots;
}

static bool root_holds_a_source(const struct vg_job *job, const char *root)
{
    char normal_root[PATH_MAX], normal[PATH_MAX];
    normalize_path(root, normal_root);

    for (const char *const *name = job->kind->sources; *name; name++) {
        const char *path = vg_json_get_text(job->options, *name);
        if (path && is_path(path) && vg_path_within(normalize_path(path, normal), normal_root))
            return true;
    }
    return false;
}

json_t *vg_sources_shares(const struct vg_job *job)
{
    json_t *shares = job->spool_dir ? json_pack("[o]", vg_json_text(job->spool_dir)) : json_array();
    for (const char *const *root = job->engine->settings->media_roots; *root; root++)
        if (root_holds_a_source(job, *root))
            shares = vg_json_push(shares, vg_json_text(*root));
    return shares;
}
