#include "api/report/profiles.h"

#include "api/json/json.h"
#include "api/options/profile_text.h"
#include "core/util/files.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

/* The default profile is not among these, since it comes from the findings' descriptors. */
extern const struct vg_embedded vg_built_in_profiles[];
static const char DEFAULT_FILE[] = "default.conf";

/* The profile files in a folder. A name is only ever compared with these, so it cannot become a path. */
struct listing {
    const char *folder;
    struct dirent **entries;
    int count;
};

/* The length of the profile's name within a file's name, or 0 if the file is not a profile. */
static int name_length(const char *file)
{
    const char *suffix = strrchr(file, '.');
    return suffix && *file != '.' && strcasecmp(suffix, ".conf") == 0 ? (int)(suffix - file) : 0;
}

static bool is_file_of(const char *file, const char *name)
{
    return *name && (size_t)name_length(file) == strlen(name) && strncasecmp(file, name, strlen(name)) == 0;
}

static int is_profile(const struct dirent *entry)
{
    size_t length = name_length(entry->d_name);
    return length > 0 && length < sizeof((struct vg_profile *)0)->name;
}

static enum vg_status listing_open(struct listing *listing, const char *folder, struct vg_error *error)
{
    *listing = (struct listing){ .folder = folder };
    int count = folder && *folder ? scandir(folder, &listing->entries, is_profile, alphasort) : 0;
    if (count < 0 && errno != ENOENT)
        return vg_fail_errno(error, "cannot list the profiles in %s", folder);

    listing->count = count < 0 ? 0 : count;
    return VG_OK;
}

static void listing_close(struct listing *listing)
{
    for (int i = 0; i < listing->count; i++)
        free(listing->entries[i]);
    free(listing->entries);
}

/* Letter case is ignored, but an exact match is preferred. */
static const char *listing_find(const struct listing *listing, const char *name)
{
    const char *found = NULL;

    for (int i = 0; i < listing->count; i++) {
        const char *file = listing->entries[i]->d_name;
        if (is_file_of(file, name) && (!found || strncmp(file, name, strlen(name)) == 0))
            found = file;
    }
    return found;
}

static enum vg_status apply_file(struct vg_profile *profile, const char *folder, const char *file,
                                 struct vg_error *error)
{
    char path[PATH_MAX];
    struct stat info;
    FILE *text = stat(vg_path_join(path, folder, file), &info) == 0 && S_ISREG(info.st_mode) ? fopen(path, "re") : NULL;
    if (!text)
        return vg_fail(error, VG_BAD_PROFILE, "cannot read the profile %s: it must be a file that this user may read",
                       file);

    /* The description of the profile beneath would no longer be true. */
    profile->description[0] = '\0';
    snprintf(profile->name, sizeof profile->name, "%.*s", name_length(file), file);

    enum vg_status status = vg_profile_read(profile, file, text, error);
    fclose(text);
    return status;
}

static enum vg_status fail_unknown(const struct listing *listing, const char *name, struct vg_error *error)
{
    vg_error_set(error, VG_BAD_OPTION, "there is no profile \"%.64s\": use default, broadcast", name);
    for (int i = 0; i < listing->count; i++)
        vg_error_set(error, VG_BAD_OPTION, "%s, %.*s", error->detail, name_length(listing->entries[i]->d_name),
                     listing->entries[i]->d_name);

    return vg_fail(error, VG_BAD_OPTION, "%s, or put NAME.conf in the profile folder", error->detail);
}

static enum vg_status load(struct vg_profile *profile, const char *name, const struct listing *listing,
                           struct vg_error *error)
{
    vg_profile_init(profile);
    for (const struct vg_embedded *text = vg_built_in_profiles; text->name; text++)
        if (is_file_of(text->name, name)) {
            snprintf(profile->name, sizeof profile->name, "%.*s", name_length(text->name), text->name);
            if (vg_profile_parse(profile, text, error))
                return error->status;
        }

    const char *file = listing_find(listing, name);
    if (file)
        return apply_file(profile, listing->folder, file, error);
    return strcasecmp(profile->name, name) == 0 ? VG_OK : fail_unknown(listing, name, error);
}

enum vg_status vg_profile_load(struct vg_profile *profile, const char *name, const char *folder, struct vg_error *error)
{
    struct listing listing;
    bool failed = listing_open(&listing, folder, error) || load(profile, name ? name : "default", &listing, error);

    listing_close(&listing);
    return failed ? error->status : VG_OK;
}

enum vg_status vg_profile_check(const char *name, const char *folder, struct vg_error *error)
{
    return vg_profile_load(&(struct vg_profile){ 0 }, name, folder, error);
}

/* A profile with a mistake is listed with its error, so that it does not hide the others. A built-in one is left out if
 * the user has a file of its name. */
static json_t *add_to_list(json_t *list, const char *file, bool built_in, const struct listing *listing)
{
    struct vg_phrase name = vg_phrase("%.*s", name_length(file), file);
    if (built_in && listing_find(listing, name.text))
        return list;

    struct vg_profile profile;
    struct vg_error error;
    bool valid = load(&profile, name.text, listing, &error) == VG_OK;
    /* clang-format off */
    return vg_json_push(list, json_pack("{so so sb so}",
        "name", vg_json_text(name.text),
        "description", vg_json_text(valid ? profile.description : ""),
        "built_in", built_in,
        "error", valid ? json_null() : vg_json_error(&error)));
    /* clang-format on */
}

enum vg_status vg_profiles_json(const char *folder, json_t **profiles, struct vg_error *error)
{
    struct listing listing;
    if (listing_open(&listing, folder, error))
        return error->status;

    json_t *list = add_to_list(json_array(), DEFAULT_FILE, true, &listing);
    for (const struct vg_embedded *text = vg_built_in_profiles; text->name; text++)
        list = add_to_list(list, text->name, true, &listing);
    for (int i = 0; i < listing.count; i++)
        list = add_to_list(list, listing.entries[i]->d_name, false, &listing);
    listing_close(&listing);

    *profiles = json_pack("{so}", "profiles", list);
    return *profiles ? VG_OK : vg_fail_memory(error);
}

json_t *vg_json_profile(const struct vg_profile *profile, const struct vg_viewing *viewing)
{
    json_t *rules = json_array();

    for (int i = 0; i < vg_finding_type_count; i++) {
        const struct vg_finding_type *type = vg_finding_types[i];
        struct vg_bounds bounds = vg_bounds_for(profile, i, viewing);
        double sign = type->display_limit == VG_NEAR_LIMIT ? -1 : 1;
        /* clang-format off */
        rules = vg_json_push(rules, json_pack("{ss ss ss? so so sf so}",
            "type", type->name,
            "title", type->title,
            "unit", vg_finding_unit(type, vg_display_of(viewing)).name,
            "warn", vg_json_number(sign * bounds.warn, 3),
            "fail", vg_json_number(sign * bounds.fail, 3),
            "allow_s", profile->rules[i].allow_s,
            "fail_after_s", vg_json_number(profile->rules[i].fail_after_s, 3)));
        /* clang-format on */
    }

    /* clang-format off */
    return json_pack("{so so so}",
        "name", vg_json_text(profile->name),
        "description", vg_json_text(profile->description),
        "rules", rules);
    /* clang-format on */
}
