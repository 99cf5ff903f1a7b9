/* Finds a shot of one version of an edit in another, where it may have been moved, trimmed or rendered again.
 *
 * The names must agree, apart from letter case, a version number and a sequence's range of frames: bank_010_v003 is
 * BANK_010_v004. A clip may be cut in many times, so source timecode then says which use of it is meant, and which
 * frame is which. A new render may have new source timecode; if it is the only shot of its name in both versions, their
 * first frames are taken to agree. A retimed shot is found only if it starts on the same source frame.
 *
 * A shot whose name has gone is not looked for by timecode, because whatever has taken its place is another picture. */
#pragma once

#include "core/edit/edit.h"
#include "core/signoff/span.h"

/* An edit's named shots, in order of name. The names are borrowed. */
struct vg_shot_names {
    struct vg_edit_shot *shots;
    int count;
};

/* The shots of one name, which point into the index. */
struct vg_shot_uses {
    const struct vg_edit_shot *shots;
    int count;
};

struct vg_shot_match {
    bool found;
    struct vg_span span; /* the timecode of the shot in the later version */
    int64_t shift;       /* from a picture's timecode in the earlier version to that in the later */
};

/* False when out of memory. Close the index either way. */
bool vg_shot_names_open(struct vg_shot_names *names, const struct vg_edit *edit);
void vg_shot_names_close(struct vg_shot_names *names);

/* `name` may be NULL, which no shot has. */
struct vg_shot_uses vg_shots_named(const struct vg_shot_names *names, const char *name);

/* `repeated` says that the earlier version has other shots of this name. A shot with no name stays at its timecode. */
struct vg_shot_match vg_shot_match(const struct vg_shot_names *later, const struct vg_edit_shot *earlier,
                                   bool repeated);

static inline struct vg_span vg_shot_span(const struct vg_edit_shot *shot)
{
    return (struct vg_span){ shot->first, vg_edit_shot_end(shot) - 1 };
}

/* Where some of the earlier shot's timecode is in the later one. It is empty if that has been trimmed away. */
static inline struct vg_span vg_shot_match_carry(struct vg_shot_match match, struct vg_span earlier)
{
    return vg_span_overlap(match.span, (struct vg_span){ earlier.first + match.shift, earlier.last + match.shift });
}
