#include "daemon/kinds/sources.h"

#include "api/json/json.h"
#include "core/util/address.h"
#include "core/util/arithmetic.h"
#include "core/util/files.h"

#include <stdlib.h>
#include <string.h>

const char *const vg_source_names[] = { "clip",    "left",     "right",      "image", "model",
                                        "cameras", "features", "visibility", NULL };

bool vg_source_is_upload(const char *text)
{
    return text && text[0] != '/' && !vg_is_rtsp_url(text);
}

/* Takes out ".", ".." and doubled slashes. */
static void tidy_path(const char *path, char tidy[PATH_MAX])
{
    size_t length = 0;
    for (size_t part; *(path += strspn(path, "/")); path += part) {
        part = strcspn(path, "/");
        if (part == 2 && strncmp(path, "..", 2) == 0) {
            while (length > 0 && tidy[--length] != '/')
                continue;
        } else if ((part != 1 || *path != '.') && length + part + 2 <= PATH_MAX) {
            tidy[length++] = '/';
            memcpy(tidy + length, path, part);
            length += part;
        }
    }
    tidy[length] = '\0';
}

/* The nearest folder decides, so a media root may lie in the state directory, as well as the other way about. */
static bool is_under_media_root(const struct vg_engine *engine, const char *path)
{
    if (vg_path_within(path, engine->jobs_dir) || vg_path_within(path, engine->spool_dir))
        return false;
    const char *in_state = vg_path_within(path, engine->state_dir);
    for (const char *const *root = engine->settings->media_roots; *root; root++) {
        char tidy[PATH_MAX];
        tidy_path(*root, tidy);
        const char *in_root = vg_path_within(path, tidy);
        if (in_root && (!in_state || in_root > in_state))
            return true;
    }
    return false;
}

static enum vg_status admit_file(const struct vg_engine *engine, const char *name, const char *path, const char *spool,
                                 struct vg_sources *sources, struct vg_error *error)
{
    /* It is not quoted, since it may be a URL with a password. */
    if (path[0] != '/')
        return vg_fail(error, VG_PATH_REFUSED,
                       "%s must be an upload (with curl, -F %s=@FILE), an absolute path under a media root%s", name,
                       name, sources->kind == VG_KIND_VERIFICATION ? "" : ", or an rtsp:// URL");
    char tidy[PATH_MAX];
    tidy_path(path, tidy);
    const char *upload = vg_path_within(tidy, spool);
    if (upload && *upload) {
        sources->has_uploads = true;
        json_object_del(sources->shown, name);
        return json_object_set_new(sources->kept, name, json_string(upload)) ? vg_fail_memory(error) : VG_OK;
    }
    if (!*engine->settings->media_roots)
        return vg_fail(error, VG_PATH_REFUSED,
                       "%s is a path, and the daemon has no media root; upload the file, or start it with --media-root",
                       name);
    if (!is_under_media_root(engine, tidy))
        return vg_fail(error, VG_PATH_REFUSED,
                       "%.400s is not under a media root; upload the file, or move it under one, such as %.200s", path,
                       *engine->settings->media_roots);
    return VG_OK;
}

static enum vg_status check_url(const struct vg_engine *engine, const char *name, const char *url,
                                const char *const *schemes, struct vg_sources *sources, struct vg_error *error)
{
    enum vg_status status = vg_url_check(url, schemes, engine->settings->allowed_hosts, error);
    if (status)
        return vg_fail(error, status, "%s: %s", name, error->detail);
    char *masked = vg_url_redact(url);
    int failed = json_object_set_new(sources->shown, name, json_string(masked));
    free(masked);
    return failed ? vg_fail_memory(error) : VG_OK;
}

static enum vg_status admit_feed(const struct vg_engine *engine, const char *name, const char *url,
                                 struct vg_sources *sources, struct vg_error *error)
{
    if (strncasecmp(url, "rtsps", 5) == 0)
        return vg_fail(error, VG_UNSUPPORTED,
                       "%s: rtsps is not read, because FFmpeg does not check the camera's certificate; use rtsp:// on "
                       "a network that you trust, or through a tunnel",
                       name);
    if (check_url(engine, name, url, (const char *const[]){ "rtsp", NULL }, sources, error))
        return error->status;
    const char *masked = vg_json_get_text(sources->shown, name);
    if (strcmp(masked, url) == 0)
        return VG_OK;
    if (!sources->secrets)
        sources->secrets = json_object();
    if (json_object_set_new(sources->secrets, name, json_string(url)) ||
        json_object_set_new(sources->kept, name, json_string(masked)))
        return vg_fail_memory(error);
    return VG_OK;
}

static enum vg_status admit_webhook(const struct vg_engine *engine, const char *url, struct vg_sources *sources,
                                    struct vg_error *error)
{
    if (check_url(engine, "webhook", url, (const char *const[]){ "https", "http", NULL }, sources, error))
        return error->status;
    if (vg_url_has_password(url))
        return vg_fail(error, VG_BAD_OPTION,
                       "webhook: the URL is stored until it is called, so it cannot hold a password; check the call's "
                       "signature instead (write any other @ as %%40)");
    return VG_OK;
}

static json_t *label_of(const struct vg_sources *sources)
{
    if (vg_json_get_text(sources->kept, "name"))
        return json_deep_copy(json_object_get(sources->kept, "name"));
    for (const char *const *name = vg_source_names; *name; name++) {
        const char *text = vg_json_get_text(sources->kept, *name), *slash = text ? strrchr(text, '/') : NULL;
        if (text)
            return json_string(slash && slash[1] && sources->kind != VG_KIND_LIVE ? slash + 1 : text);
    }
    return json_string("");
}

enum vg_status vg_sources_admit(const struct vg_engine *engine, const struct vg_submission *submission,
                                const char *spool, struct vg_sources *sources, struct vg_error *error)
{
    const json_t *options = submission->options;
    *sources = (struct vg_sources){ .kind = submission->verification ? VG_KIND_VERIFICATION : VG_KIND_FILE,
                                    .shown = json_deep_copy(options),
                                    .kept = json_deep_copy(options) };
    if (!sources->shown || !sources->kept)
        return vg_fail_memory(error);
    int files = 0;
    for (const char *const *name = vg_source_names; *name; name++) {
        const char *text = vg_json_get_text(options, *name);
        if (!text)
            continue;
        bool feed = vg_is_rtsp_url(text) && !submission->verification;
        if (feed)
            sources->kind = VG_KIND_LIVE;
        files += !feed;
        if (feed ? admit_feed(engine, *name, text, sources, error)
                 : admit_file(engine, *name, text, spool, sources, error))
            return error->status;
    }
    if (sources->kind == VG_KIND_LIVE && files > 0)
        return vg_fail(error, VG_BAD_OPTION, "one eye is a feed and the other a file; give two feeds or two files");
    if (sources->kind != VG_KIND_LIVE && json_object_get(options, "duration_s"))
        return vg_fail(error, VG_BAD_OPTION, "duration_s is for live feeds; for part of a file give last_frame");
    const char *webhook = vg_json_get_text(options, "webhook");
    if (webhook && admit_webhook(engine, webhook, sources, error))
        return error->status;
    sources->name = label_of(sources);
    return sources->name ? VG_OK : vg_fail_memory(error);
}

void vg_sources_free(struct vg_sources *sources)
{
    json_decref(sources->shown);
    json_decref(sources->kept);
    json_decref(sources->secrets);
    json_decref(sources->name);
}

json_t *vg_sources_options(const struct vg_job *job, const char *spool)
{
    json_t *options = json_deep_copy(json_object_get(job->kept, "options"));
    json_object_del(options, "webhook");
    int failed = job->secrets ? json_object_update(options, job->secrets) : 0;
    for (const char *const *name = vg_source_names; *name; name++) {
        const char *text = vg_json_get_text(options, *name);
        if (vg_source_is_upload(text))
            failed |= json_object_set_new(options, *name, json_sprintf("%s/%s", spool, text));
    }
    if (failed)
        json_decref(options);
    return failed ? NULL : options;
}

json_t *vg_sources_roots(const struct vg_job *job, const char *spool)
{
    const struct vg_engine *engine = job->engine;
    bool has_uploads = false, has_paths = false;
    for (const char *const *name = vg_source_names; *name; name++) {
        const char *text = vg_json_get_text(json_object_get(job->kept, "options"), *name);
        has_uploads |= vg_source_is_upload(text);
        has_paths |= text && text[0] == '/';
    }
    json_t *roots = json_array();
    int failed = has_uploads ? json_array_append_new(roots, json_string(spool)) : 0;
    const char *const forbidden[] = { engine->state_dir, engine->jobs_dir, engine->spool_dir };
    for (size_t i = 0; has_paths && i < VG_COUNT(forbidden); i++)
        failed |= json_array_append_new(roots, json_sprintf("!%s", forbidden[i]));
    for (const char *const *root = engine->settings->media_roots; has_paths && *root; root++)
        failed |= json_array_append_new(roots, vg_json_text(*root));
    if (failed)
        json_decref(roots);
    return failed ? NULL : roots;
}
