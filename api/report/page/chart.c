/* The depth chart: near to far against the screen's zones, with the findings in lanes below. A column shows the
 * extremes of all its frames, so one bad frame is seen in a film of any length. */
#include "api/report/page/html.h"

#include "core/util/arithmetic.h"

#include <stdlib.h>

enum { WIDTH = 960, LEFT = 140, RIGHT = 8, TOP = 8, PLOT_WIDTH = WIDTH - LEFT - RIGHT, PLOT_HEIGHT = 250 };
enum { AXIS_HEIGHT = 26, LANE_HEIGHT = 17, LABEL_HEIGHT = 14, MAX_CUTS = 150, TIME_LABELS = 5 };

struct column {
    double near, far, median; /* NAN where nothing is measured */
};

struct chart {
    const struct vg_assessment *assessment;
    const struct vg_review *review;
    struct vg_limits limits;
    double nearest, farthest; /* the ends of the axis */
    int count;
    struct column columns[PLOT_WIDTH];
};

static double x_of_column(const struct chart *chart, int column)
{
    return LEFT + (double)PLOT_WIDTH * column / chart->count;
}

static double x_of_frame(const struct chart *chart, int64_t frame)
{
    return LEFT + PLOT_WIDTH * (double)frame / (double)chart->review->count;
}

static double y_of(const struct chart *chart, double percent)
{
    double share = (chart->farthest - percent) / (chart->farthest - chart->nearest);
    return TOP + PLOT_HEIGHT * fmin(fmax(share, 0), 1);
}

static void fill_columns(struct chart *chart)
{
    const struct vg_review *review = chart->review;
    double shift = review->viewing.shift_percent;
    double nearest = chart->assessment->allowed.near, farthest = chart->assessment->allowed.far;
    for (int place = 0; place < chart->count; place++) {
        struct column column = { NAN, NAN, 0 };
        int measured = 0;
        for (int64_t i = review->count * place / chart->count; i < review->count * (place + 1) / chart->count; i++) {
            const struct vg_distribution *depth = &review->records[i].distribution;
            if (!vg_record_is_measured(&review->records[i]))
                continue;
            column.near = fmin(column.near, vg_percent_of(depth->near) + shift);
            column.far = fmax(column.far, vg_percent_of(depth->far) + shift);
            column.median += vg_percent_of(depth->median) + shift;
            measured++;
        }
        column.median = measured ? column.median / measured : NAN;
        chart->columns[place] = column;
        nearest = fmin(nearest, column.near);
        farthest = fmax(farthest, column.far);
    }
    double margin = fmax(0.12 * (farthest - nearest), 0.1);
    chart->nearest = nearest - margin;
    chart->farthest = farthest + margin;
}

static void draw_zone(FILE *out, const struct chart *chart, const char *zone, const char *label, double from, double to)
{
    double top = y_of(chart, to), height = y_of(chart, from) - top;
    fprintf(out, "<rect class=%s x=%d y=%.1f width=%d height=%.1f />", zone, LEFT, top, PLOT_WIDTH, height);
    if (height >= LABEL_HEIGHT)
        fprintf(out, "<text class=zone x=0 y=%.1f>%s</text>", top + height / 2 + 4, label);
}

static void draw_level(FILE *out, const struct chart *chart, const char *kind, double percent)
{
    fprintf(out, "<path class=%s d='M%d %.1fh%d'/>", kind, LEFT, y_of(chart, percent), PLOT_WIDTH);
}

static void draw_background(FILE *out, const struct chart *chart)
{
    const struct vg_limits *limits = &chart->limits;
    draw_zone(out, chart, "div", "Diverges", limits->divergence_percent, INFINITY);
    draw_zone(out, chart, "ncvr", "Too far", limits->far_percent, limits->divergence_percent);
    draw_zone(out, chart, "cvr", "Comfortable", limits->near_percent, limits->far_percent);
    draw_zone(out, chart, "ncvr", "Too near", -INFINITY, limits->near_percent);

    double rough = (chart->farthest - chart->nearest) / 8, decade = pow(10, floor(log10(rough)));
    double step = decade * (rough <= 2 * decade ? 2 : rough <= 5 * decade ? 5 : 10);
    for (int tick = (int)ceil(chart->nearest / step); tick * step <= chart->farthest; tick++) {
        draw_level(out, chart, tick ? "grid" : "screen", tick * step);
        fprintf(out, "<text class=end x=%d y=%.1f>", LEFT - 6, y_of(chart, tick * step) + 4);
        if (tick)
            fprintf(out, "%s%g %%</text>", tick < 0 ? "&minus;" : "+", abs(tick) * step);
        else
            fputs("screen</text>", out);
    }
}

static void draw_depth(FILE *out, const struct chart *chart, int first, int end)
{
    fprintf(out, "\n<path class=range d='M%.1f %.1f", x_of_column(chart, first),
            y_of(chart, chart->columns[first].far));
    for (int i = first; i < end; i++)
        fprintf(out, "V%.1fH%.1f", y_of(chart, chart->columns[i].far), x_of_column(chart, i + 1));
    for (int i = end - 1; i >= first; i--)
        fprintf(out, "V%.1fH%.1f", y_of(chart, chart->columns[i].near), x_of_column(chart, i));
    fprintf(out, "Z'/><path class=median d='M%.1f %.1f", x_of_column(chart, first),
            y_of(chart, chart->columns[first].median));
    for (int i = first; i < end; i++)
        fprintf(out, "V%.1fH%.1f", y_of(chart, chart->columns[i].median), x_of_column(chart, i + 1));
    fputs("'/>", out);
}

static void draw_columns(FILE *out, const struct chart *chart)
{
    for (int first = 0, end = 0; first < chart->count; first = end) {
        bool blank = isnan(chart->columns[first].median);
        while (end < chart->count && (bool)isnan(chart->columns[end].median) == blank)
            end++;
        if (blank)
            fprintf(out, "<rect class=blank x=%.1f y=%d width=%.1f height=%d />", x_of_column(chart, first), TOP,
                    x_of_column(chart, end) - x_of_column(chart, first), PLOT_HEIGHT);
        else
            draw_depth(out, chart, first, end);
    }
}

static void draw_time(FILE *out, const struct chart *chart)
{
    const struct vg_review *review = chart->review;
    for (int64_t shot = 1; shot < review->shot_count && review->shot_count <= MAX_CUTS; shot++)
        fprintf(out, "<path class=cut d='M%.1f %dv%d'/>", x_of_frame(chart, review->shots[shot].first), TOP,
                PLOT_HEIGHT);
    int labels = review->count < TIME_LABELS ? (int)review->count : TIME_LABELS;
    for (int i = 0; i < labels; i++) {
        char text[VG_TIMECODE_SIZE];
        int64_t frame = i ? (review->count - 1) * i / (labels - 1) : 0;
        bool last = i > 0 && i == labels - 1;
        double x = x_of_frame(chart, frame + last);
        fprintf(out, "<path class=tick d='M%.1f %dv4'/><text class=%s x=%.1f y=%d>%s</text>", x, TOP + PLOT_HEIGHT,
                last ? "end"
                : i  ? "middle"
                     : "start",
                x, TOP + PLOT_HEIGHT + 17, vg_timecode_format(review->records[frame].moment.timecode, text));
    }
}

static void draw_lane(FILE *out, const struct chart *chart, enum vg_finding_type type, int top)
{
    const struct vg_review *review = chart->review;
    uint8_t grades[PLOT_WIDTH] = { VG_PASS };
    for (int64_t i = 0; i < review->findings.count; i++) {
        const struct vg_finding *finding = &review->findings.items[i];
        for (int64_t x = finding->first * PLOT_WIDTH / review->count;
             finding->type == type && x * review->count < (finding->last + 1) * PLOT_WIDTH; x++)
            grades[x] = vg_max(grades[x], finding->severity);
    }
    fprintf(out, "\n<text class=end x=%d y=%d>%s</text><rect class=lane x=%d y=%d width=%d height=11 />", LEFT - 6,
            top + 10, vg_finding_kinds[type].title, LEFT, top, PLOT_WIDTH);
    for (int first = 0, end = 0; first < PLOT_WIDTH; first = end) {
        while (end < PLOT_WIDTH && grades[end] == grades[first])
            end++;
        /* A warning is thinner too, so that the two differ in print and without colour vision. */
        int inset = grades[first] == VG_WARN ? 3 : 0;
        if (grades[first] != VG_PASS)
            fprintf(out, "<rect class=%s x=%d y=%d width=%d height=%d />", vg_grade_name(grades[first]), LEFT + first,
                    top + inset, vg_max(end - first, 2), 11 - 2 * inset);
    }
}

void vg_page_chart(FILE *out, const struct vg_assessment *assessment)
{
    const struct vg_review *review = &assessment->review;
    if (!review->scored)
        return;
    struct chart chart = {
        .assessment = assessment,
        .review = review,
        .limits = vg_limits_for(&review->viewing),
        .count = review->count < PLOT_WIDTH ? (int)review->count : PLOT_WIDTH,
    };
    fill_columns(&chart);
    unsigned types = 0;
    for (int64_t shot = 0; shot < review->shot_count; shot++)
        types |= review->shots[shot].types;

    int top = TOP + PLOT_HEIGHT + AXIS_HEIGHT;
    fprintf(out, "<section class=chart><h2>Depth</h2><svg viewBox='0 0 %d %d' role=img aria-label='Depth over time'>",
            WIDTH, top + LANE_HEIGHT * __builtin_popcount(types));
    draw_background(out, &chart);
    draw_columns(out, &chart);
    draw_level(out, &chart, "limit", assessment->allowed.near);
    draw_level(out, &chart, "limit", assessment->allowed.far);
    draw_time(out, &chart);
    for (int type = 0; type < VG_FINDING_TYPES; type++)
        if (types & 1u << type) {
            draw_lane(out, &chart, type, top);
            top += LANE_HEIGHT;
        }
    fputs("</svg><p class='note key'><span><i class=range></i>nearest to farthest</span>"
          "<span><i class=median></i>median</span><span><i class=limit></i>limits</span>"
          "<span><i class=blank></i>not measured</span><span><i class=warn></i>warning</span>"
          "<span><i class=fail></i>failure</span></p></section>\n",
          out);
}
