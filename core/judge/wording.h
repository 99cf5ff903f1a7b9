/* A finding in words, from its type's descriptor. Each text is one line of ASCII, but for a shot's name. */
#pragma once

#include "core/judge/review.h"

/* What was seen, with the limit that it passed. */
struct vg_phrase vg_finding_detail(const struct vg_finding *finding);

/* What to do about it: what the plan of corrections does, and then what it leaves. */
struct vg_phrase vg_finding_fix(const struct vg_finding *finding);

/* A shift from the footage as shot, which goes between the two figures if it is keyed, as in "shift the shot back by
 * 0.86 % of the width". In VR180 it is a turn of the eyes. */
struct vg_phrase vg_shift_clause(const struct vg_viewing *viewing, const double shift_percent[2]);

/* As in "float the window by 0.8 % on the left". At least one side has a mask. */
struct vg_phrase vg_mask_clause(const double percent[VG_SIDES]);

/* The viewing's shift, as in "the planned shift of +2.00". */
struct vg_phrase vg_planned_shift_words(const struct vg_viewing *viewing);

/* To follow a shift's figure: that it replaces the viewing's planned shift. Empty if there is none. */
struct vg_phrase vg_planned_shift_clause(const struct vg_viewing *viewing);

/* The shot's name from the edit, or else as in "Shot 8". */
struct vg_phrase vg_shot_label(const struct vg_review *review, int64_t shot);

/* For a headset: a distance as in "0.4 m", and the advice for a measured depth, as in "The nearest thing is at 0.4 m;
 * keep it beyond 0.75 m." */
struct vg_phrase vg_distance_words(double distance_m);
struct vg_phrase vg_distance_advice(const struct vg_review *review, struct vg_depth_range depth);

/* A clause with a capital and a full stop. */
struct vg_phrase vg_sentence(struct vg_phrase clause);
