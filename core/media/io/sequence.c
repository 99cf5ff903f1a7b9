#include "core/media/io/sequence.h"

#include "core/media/io/limits.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MAX_DIGITS = 9 };

/* Offsets into a path: its last part starts at `name`, and the number's place is from `start` to `end`. */
struct pattern {
    int name, start, end;
    int digits; /* at least; 0 if the path is no pattern */
};

/* The last run of #, or the last %d, %4d or %04d, in the file's name. */
static struct pattern pattern_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    struct pattern found = { .name = slash ? (int)(slash + 1 - path) : 0 };
    for (int at = found.name; path[at]; at++) {
        int hashes = (int)strspn(path + at, "#"), figures = (int)strspn(path + at + 1, "0123456789");
        if (hashes) {
            found = (struct pattern){ found.name, at, at + hashes, hashes };
            at += hashes - 1;
        } else if (path[at] == '%' && figures <= 2 && path[at + 1 + figures] == 'd') {
            int digits = figures ? (int)strtol(path + at + 1, NULL, 10) : 1;
            found = (struct pattern){ found.name, at, at + figures + 2, digits ? digits : 1 };
        }
    }
    return found;
}

bool vg_is_sequence(const char *path)
{
    struct stat facts;
    return pattern_of(path).digits && lstat(path, &facts) != 0;
}

struct vg_location vg_sequence_member(const struct vg_location *pattern, int number, char path[PATH_MAX])
{
    struct pattern parts = pattern_of(pattern->path);
    snprintf(path, PATH_MAX, "%.*s%0*d%s", parts.start, pattern->path, parts.digits, number, pattern->path + parts.end);
    return vg_location_of(path, pattern->roots);
}

/* The number in the name of a member of the sequence; -1 for any other name. */
static int number_in(const char *name, const char *path, struct pattern parts)
{
    size_t before = (size_t)(parts.start - parts.name), after = strlen(path + parts.end), length = strlen(name);
    if (length <= before + after || strncmp(name, path + parts.name, before) != 0 ||
        strcmp(name + length - after, path + parts.end) != 0)
        return -1;
    int digits = (int)(length - before - after), number = 0;
    if (digits < parts.digits || digits > MAX_DIGITS || (digits > parts.digits && name[before] == '0'))
        return -1;
    for (const char *digit = name + before; digits--; digit++) {
        if (!isdigit((unsigned char)*digit))
            return -1;
        number = 10 * number + (*digit - '0');
    }
    return number;
}

static enum vg_status check_member(const struct vg_location *pattern, int number, struct vg_error *error)
{
    char path[PATH_MAX];
    struct vg_location member = vg_sequence_member(pattern, number, path);
    struct vg_file file;
    enum vg_status status = vg_file_open(&member, &file, error);
    vg_file_close(&file);
    return status;
}

static enum vg_status name_gap(const struct vg_location *pattern, int first, int last, struct vg_error *error)
{
    char path[PATH_MAX];
    struct stat facts;
    int number = first;
    struct vg_location member;
    do
        member = vg_sequence_member(pattern, ++number, path);
    while (number < last && lstat(path, &facts) == 0);
    return vg_fail(error, VG_MISSING_FRAME,
                   "frame %d (%s) is missing from a sequence that runs from %d to %d; render or copy it again", number,
                   member.name, first, last);
}

static enum vg_status list(DIR *folder, const struct vg_location *pattern, int *first, int *count,
                           struct vg_error *error)
{
    struct pattern parts = pattern_of(pattern->path);
    int last = -1;
    *first = INT_MAX;
    *count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        int number = number_in(entry->d_name, pattern->path, parts);
        if (number < 0)
            continue;
        /* Each file is checked when it is read. This refuses a link that leads outside before any work is done. */
        enum vg_status status = entry->d_type == DT_REG ? VG_OK : check_member(pattern, number, error);
        if (status)
            return status;
        *first = number < *first ? number : *first;
        last = number > last ? number : last;
        if (++*count > VG_MAX_CLIP_FRAMES)
            return vg_fail(error, VG_TOO_LARGE, "%s has more than the limit of %d frames; split it into reels",
                           pattern->name, VG_MAX_CLIP_FRAMES);
    }
    if (*count == 0)
        return vg_fail(error, VG_UNREADABLE, "no file matches %s; check the name, and the number of digits",
                       pattern->name);
    return last - *first >= *count ? name_gap(pattern, *first, last, error) : VG_OK;
}

enum vg_status vg_sequence_find(const struct vg_location *pattern, int *first, int *count, struct vg_error *error)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%.*s.", pattern_of(pattern->path).name, pattern->path);
    DIR *folder;
    enum vg_status status =
        vg_folder_open(&(struct vg_location){ path, pattern->name, pattern->roots }, &folder, error);
    if (status)
        return status;
    status = list(folder, pattern, first, count, error);
    closedir(folder);
    return status;
}
