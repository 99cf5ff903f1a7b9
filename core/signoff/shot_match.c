#include "core/signoff/shot_match.h"

#include "core/util/arithmetic.h"

#include <ctype.h>
#include <string.h>

/* A flattened master is one clip that is used for every shot. Only the uses nearest in source timecode are compared,
 * this many on each side, so that matching a whole edit does not take quadratic time. */
enum { USES_TRIED = 64 };

/* The length of a version number such as "_v003" at the start of the text, or 0. */
static size_t version_length(const char *text)
{
    if (!*text || !strchr("_-. ", text[0]) || tolower((unsigned char)text[1]) != 'v')
        return 0;

    size_t digits = strspn(text + 2, "0123456789");
    return digits && !isalpha((unsigned char)text[2 + digits]) ? 2 + digits : 0;
}

/* Likewise of a sequence's range of frames, such as "[1001-1050]", which changes with its handles. */
static size_t range_length(const char *text)
{
    size_t inside = *text == '[' ? strspn(text + 1, "0123456789-") : 0;
    return inside && text[1 + inside] == ']' && memchr(text + 1, '-', inside) ? inside + 2 : 0;
}

static int compare_names(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += version_length(a) + range_length(a);
        b += version_length(b) + range_length(b);

        int difference = tolower((unsigned char)*a) - tolower((unsigned char)*b);
        if (difference || !*a)
            return difference;
    }
}

static int compare_uses(const struct vg_edit_shot *a, const struct vg_edit_shot *b)
{
    if (a->source_first != b->source_first)
        return a->source_first < b->source_first ? -1 : 1;
    return (a->first > b->first) - (a->first < b->first);
}

static int compare_shots(const void *left, const void *right)
{
    const struct vg_edit_shot *a = left, *b = right;
    int order = compare_names(a->name, b->name);
    return order ? order : compare_uses(a, b);
}

bool vg_shot_names_open(struct vg_shot_names *names, const struct vg_edit *edit)
{
    *names = (struct vg_shot_names){ .shots = calloc(edit->shots.count + 1, sizeof *names->shots) };
    if (!names->shots)
        return false;

    for (int i = 0; i < edit->shots.count; i++)
        if (edit->shots.items[i].name)
            names->shots[names->count++] = edit->shots.items[i];
    qsort(names->shots, names->count, sizeof *names->shots, compare_shots);
    return true;
}

void vg_shot_names_close(struct vg_shot_names *names)
{
    free(names->shots);
}

/* How many shots sort before this name; with `inclusive`, those that have it count too. */
static int rank_of(const struct vg_shot_names *names, const char *name, bool inclusive)
{
    int low = 0, high = names->count;
    while (low < high) {
        int middle = (low + high) / 2, order = compare_names(names->shots[middle].name, name);
        if (order < 0 || (order == 0 && inclusive))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

struct vg_shot_uses vg_shots_named(const struct vg_shot_names *names, const char *name)
{
    if (!name || !names->count)
        return (struct vg_shot_uses){ 0 };

    int first = rank_of(names, name, false);
    return (struct vg_shot_uses){ names->shots + first, rank_of(names, name, true) - first };
}

static int64_t frames_in_common(const struct vg_edit_shot *a, const struct vg_edit_shot *b)
{
    return vg_span_length(vg_span_overlap((struct vg_span){ a->source_first, a->source_first + a->count - 1 },
                                          (struct vg_span){ b->source_first, b->source_first + b->count - 1 }));
}

/* The one that shares most of the source, and of equals the nearest; NULL if none shares any. */
static const struct vg_edit_shot *best_use(struct vg_shot_uses uses, const struct vg_edit_shot *earlier)
{
    int low = 0, high = uses.count;
    while (low < high) {
        int middle = (low + high) / 2;
        if (compare_uses(&uses.shots[middle], earlier) < 0)
            low = middle + 1;
        else
            high = middle;
    }

    const struct vg_edit_shot *best = NULL;
    int64_t most = 0;
    for (int i = vg_max(low - USES_TRIED, 0); i < vg_min(low + USES_TRIED, uses.count); i++) {
        const struct vg_edit_shot *use = &uses.shots[i];
        int64_t common = frames_in_common(use, earlier);
        bool is_nearer = best && llabs(use->first - earlier->first) < llabs(best->first - earlier->first);
        if (common > most || (common == most && is_nearer)) {
            best = use;
            most = common;
        }
    }
    return best;
}

/* In the list of a flattened master, the source is the master, so its timecode moves when the shot does. */
static bool source_moved_with_it(const struct vg_edit_shot *earlier, const struct vg_edit_shot *later)
{
    return later->count == earlier->count &&
           later->source_first - earlier->source_first == later->first - earlier->first;
}

struct vg_shot_match vg_shot_match(const struct vg_shot_names *later, const struct vg_edit_shot *earlier, bool repeated)
{
    if (!earlier->name)
        return (struct vg_shot_match){ .found = true, .span = vg_shot_span(earlier) };

    struct vg_shot_uses uses = vg_shots_named(later, earlier->name);
    const struct vg_edit_shot *shot = best_use(uses, earlier);
    if (uses.count == 1 && !repeated && !uses.shots->is_retimed && (!shot || source_moved_with_it(earlier, shot))) {
        shot = &uses.shots[0];
        return (struct vg_shot_match){ true, vg_shot_span(shot), shot->first - earlier->first };
    }
    if (!shot || (shot->is_retimed && shot->source_first != earlier->source_first))
        return (struct vg_shot_match){ .span = { 0, -1 } };

    int64_t head_trim = shot->source_first - earlier->source_first;
    return (struct vg_shot_match){ true, vg_shot_span(shot), shot->first - earlier->first - head_trim };
}
