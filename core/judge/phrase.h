/* Short texts for people, passed by value so that wording code needs no buffers and cannot fail. */
#pragma once

struct vg_phrase {
    char text[2048]; /* enough to quote the detail of an error */
};

/* Formats as printf does, and truncates what does not fit. */
struct vg_phrase vg_phrase(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* The number between two texts, or an empty phrase if the number is not finite. */
struct vg_phrase vg_phrase_if_known(const char *before, double number, int decimals, const char *after);

/* Rounds a positive number down to two significant digits, for an upper bound that must hold as it is printed. */
double vg_round_down(double number);
