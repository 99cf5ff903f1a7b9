#include "api/report/page/chart.h"

#include "core/judge/display/zones.h"
#include "core/judge/shots/shots.h"
#include "core/util/arithmetic.h"

/* In the SVG's units. */
enum {
    WIDTH = 960,
    LEFT = 164,
    RIGHT = 8,
    TOP = 8,
    PLOT_WIDTH = WIDTH - LEFT - RIGHT,
    PLOT_HEIGHT = 250,
    BOTTOM = TOP + PLOT_HEIGHT,
    AXIS_HEIGHT = 26,
    LANE_PITCH = 17,
    LANE_HEIGHT = 11,
    WARNING_INSET = 3, /* a warning's bar is thinner, so that it differs in print and without colour vision */
    MIN_BAR_WIDTH = 2,
    LABEL_HEIGHT = 14,
    LABEL_END = LEFT - 6, /* where the labels on the left end */
    TEXT_DROP = 4,        /* from the middle of a line of text to its baseline */
    TIME_BASELINE = BOTTOM + 17,
};

enum { MAX_CUTS = 150, TIME_LABELS = 5, MAX_GRID_LINES = 8 };

/* The depth axis has this margin at each end: a share of its range, and at least so many percent. */
static const double MARGIN_SHARE = 0.12, MIN_MARGIN_PERCENT = 0.1;

struct column {
    double near, far, median; /* NAN where nothing is measured */
};

struct chart {
    FILE *out;
    const struct vg_review *review;
    struct vg_depth_range axis;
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
    double share = (chart->axis.far - percent) / (chart->axis.far - chart->axis.near);
    return TOP + PLOT_HEIGHT * fmin(fmax(share, 0), 1);
}

static struct column column_of(const struct vg_review *review, int64_t first, int64_t end)
{
    struct column column = { NAN, NAN, 0 };
    int measured = 0;

    for (int64_t i = first; i < end; i++)
        if (vg_record_is_measured(&review->records[i])) {
            struct vg_judged_frame frame = vg_judge_frame(&review->records[i], &review->viewing);
            column.near = fmin(column.near, frame.near_percent);
            column.far = fmax(column.far, frame.far_percent);
            column.median += frame.median_percent;
            measured++;
        }

    column.median = measured ? column.median / measured : NAN;
    return column;
}

/* Also sets the axis, to cover every column and the allowed range. */
static void fill_columns(struct chart *chart)
{
    const struct vg_review *review = chart->review;
    struct vg_depth_range range = review->allowed;

    for (int i = 0; i < chart->count; i++) {
        chart->columns[i] = column_of(review, review->count * i / chart->count, review->count * (i + 1) / chart->count);
        range.near = fmin(range.near, chart->columns[i].near);
        range.far = fmax(range.far, chart->columns[i].far);
    }

    double margin = fmax(MARGIN_SHARE * (range.far - range.near), MIN_MARGIN_PERCENT);
    chart->axis = (struct vg_depth_range){ range.near - margin, range.far + margin };
}

static void draw_zone(const struct chart *chart, const char *css_class, const char *label, double from, double to)
{
    double top = y_of(chart, to), height = y_of(chart, from) - top;

    fprintf(chart->out, "<rect class=%s x=%d y=%.1f width=%d height=%.1f />", css_class, LEFT, top, PLOT_WIDTH, height);
    if (height >= LABEL_HEIGHT)
        fprintf(chart->out, "<text class=zone x=0 y=%.1f>%s</text>", top + height / 2 + TEXT_DROP, label);
}

static void draw_level(const struct chart *chart, const char *css_class, double percent)
{
    fprintf(chart->out, "<path class=%s d='M%d %.1fh%d'/>", css_class, LEFT, y_of(chart, percent), PLOT_WIDTH);
}

/* Rounds up to 2, 5 or 10 times a power of ten. */
static double round_step(double step)
{
    double decade = pow(10, floor(log10(step)));
    if (step <= 2 * decade)
        return 2 * decade;
    return step <= 5 * decade ? 5 * decade : 10 * decade;
}

static void draw_zones(const struct chart *chart)
{
    const struct vg_limits *limits = &chart->review->limits;
    double fails =
        fmax(vg_record_bounds(chart->review, vg_finding_type_index("divergence")).fail, limits->divergence_percent);

    draw_zone(chart, "div", "Diverges: fail", fails, INFINITY);
    draw_zone(chart, "band", "Diverges", limits->divergence_percent, fails);
    draw_zone(chart, "ncvr", "Too far", limits->far_percent, limits->divergence_percent);
    draw_zone(chart, "cvr", "Comfortable", limits->near_percent, limits->far_percent);
    draw_zone(chart, "ncvr", "Too near", -INFINITY, limits->near_percent);
}

/* In a headset the lines are at round angles, and those in front of infinity also give their distance. */
static struct vg_phrase grid_label(const struct vg_viewing *viewing, double level, double percent)
{
    const char *sign = level < 0 ? "&minus;" : "+";
    if (!vg_is_headset(viewing))
        return level == 0 ? vg_phrase("screen") : vg_phrase("%s%g %%", sign, fabs(level));

    if (level < 0)
        return vg_phrase("%.2g m, %s%g&deg;", vg_distance_m(viewing, percent), sign, fabs(level));
    return level == 0 ? vg_phrase("infinity") : vg_phrase("%s%g&deg;", sign, level);
}

static void draw_grid(const struct chart *chart)
{
    const struct vg_viewing *viewing = &chart->review->viewing;
    double units_per_percent = vg_in_display_unit(viewing, VG_DISPARITY, 1);
    double step = round_step(units_per_percent * (chart->axis.far - chart->axis.near) / MAX_GRID_LINES);
    double step_percent = step / units_per_percent;

    for (int tick = (int)ceil(chart->axis.near / step_percent); tick * step_percent <= chart->axis.far; tick++) {
        double percent = tick * step_percent;
        draw_level(chart, tick ? "grid" : "screen", percent);
        fprintf(chart->out, "<text class=end x=%d y=%.1f>%s</text>", LABEL_END, y_of(chart, percent) + TEXT_DROP,
                grid_label(viewing, tick * step, percent).text);
    }
}

/* The band from near to far, and the median's line, as steps over a run of measured columns. */
static void draw_depth(const struct chart *chart, int first, int end)
{
    const struct column *columns = chart->columns;

    fprintf(chart->out, "\n<path class=range d='M%.1f %.1f", x_of_column(chart, first),
            y_of(chart, columns[first].far));
    for (int i = first; i < end; i++)
        fprintf(chart->out, "V%.1fH%.1f", y_of(chart, columns[i].far), x_of_column(chart, i + 1));
    for (int i = end - 1; i >= first; i--)
        fprintf(chart->out, "V%.1fH%.1f", y_of(chart, columns[i].near), x_of_column(chart, i));

    fprintf(chart->out, "Z'/><path class=median d='M%.1f %.1f", x_of_column(chart, first),
            y_of(chart, columns[first].median));
    for (int i = first; i < end; i++)
        fprintf(chart->out, "V%.1fH%.1f", y_of(chart, columns[i].median), x_of_column(chart, i + 1));
    fputs("'/>", chart->out);
}

static void draw_columns(const struct chart *chart)
{
    for (int first = 0, end = 0; first < chart->count; first = end) {
        bool blank = isnan(chart->columns[first].median);
        while (end < chart->count && (bool)isnan(chart->columns[end].median) == blank)
            end++;

        if (blank)
            fprintf(chart->out, "<rect class=blank x=%.1f y=%d width=%.1f height=%d />", x_of_column(chart, first), TOP,
                    x_of_column(chart, end) - x_of_column(chart, first), PLOT_HEIGHT);
        else
            draw_depth(chart, first, end);
    }
}

static void draw_timecode(const struct chart *chart, int64_t frame, double x, const char *anchor)
{
    char text[VG_TIMECODE_SIZE];
    fprintf(chart->out, "<path class=tick d='M%.1f %dv4'/><text class=%s x=%.1f y=%d>%s</text>", x, BOTTOM, anchor, x,
            TIME_BASELINE, vg_timecode_format(chart->review->records[frame].moment.timecode, text));
}

static void draw_time_axis(const struct chart *chart)
{
    const struct vg_review *review = chart->review;
    for (int shot = 1; shot < review->shots.count && review->shots.count <= MAX_CUTS; shot++)
        fprintf(chart->out, "<path class=cut d='M%.1f %dv%d'/>", x_of_frame(chart, review->shots.items[shot].first),
                TOP, PLOT_HEIGHT);

    draw_timecode(chart, 0, LEFT, "start");
    for (int i = 1, intervals = vg_min(chart->count, TIME_LABELS) - 1; i <= intervals; i++) {
        int64_t frame = (review->count - 1) * i / intervals;
        bool last = i == intervals;
        draw_timecode(chart, frame, last ? LEFT + PLOT_WIDTH : x_of_frame(chart, frame), last ? "end" : "middle");
    }
}

/* An outage always begins a shot. Returns whether there is any. */
static bool draw_outages(const struct chart *chart)
{
    const struct vg_review *review = chart->review;
    int last_x = -1;

    for (int shot = 1; shot < review->shots.count; shot++) {
        int64_t frame = review->shots.items[shot].first;
        int x = (int)x_of_frame(chart, frame);
        if (x == last_x || vg_outage_before(review->records, review->count, frame) == 0)
            continue;

        fprintf(chart->out, "<path class=outage d='M%d %dv%d'/>", x, TOP, PLOT_HEIGHT);
        last_x = x;
    }
    return last_x >= 0;
}

/* What a lane shows at one place. Where findings share it, the last of these is drawn. */
enum mark { NO_MARK, WAIVED_MARK, WARNING_MARK, FAILURE_MARK };
static const char *const mark_classes[] = {
    [WAIVED_MARK] = "waived", [WARNING_MARK] = "warn", [FAILURE_MARK] = "fail"
};

static enum mark mark_of(const struct vg_finding *finding)
{
    if (finding->waiver)
        return WAIVED_MARK;
    return finding->severity == VG_FAIL ? FAILURE_MARK : WARNING_MARK;
}

static void draw_lane(const struct chart *chart, int type, int top)
{
    const struct vg_review *review = chart->review;
    uint8_t marks[PLOT_WIDTH] = { NO_MARK };
    for (int i = 0; i < review->findings.count; i++) {
        const struct vg_finding *finding = &review->findings.items[i];
        for (int64_t x = finding->first * PLOT_WIDTH / review->count;
             finding->type == type && x * review->count < (finding->last + 1) * PLOT_WIDTH; x++)
            marks[x] = vg_max(marks[x], mark_of(finding));
    }

    fprintf(chart->out, "\n<text class=end x=%d y=%d>%s</text><rect class=lane x=%d y=%d width=%d height=%d />",
            LABEL_END, top + LANE_HEIGHT - 1, vg_finding_types[type]->title, LEFT, top, PLOT_WIDTH, LANE_HEIGHT);

    for (int first = 0, end = 0; first < PLOT_WIDTH; first = end) {
        while (end < PLOT_WIDTH && marks[end] == marks[first])
            end++;

        int inset = marks[first] == FAILURE_MARK ? 0 : WARNING_INSET;
        if (marks[first] != NO_MARK)
            fprintf(chart->out, "<rect class=%s x=%d y=%d width=%d height=%d />", mark_classes[marks[first]],
                    LEFT + first, top + inset, vg_max(end - first, MIN_BAR_WIDTH), LANE_HEIGHT - 2 * inset);
    }
}

void vg_page_chart(FILE *out, const struct vg_review *review)
{
    if (!review->scored)
        return;

    struct chart chart = {
        .out = out,
        .review = review,
        .count = review->count < PLOT_WIDTH ? (int)review->count : PLOT_WIDTH,
    };
    fill_columns(&chart);

    bool has_lane[VG_MAX_FINDING_TYPES] = { false };
    for (int i = 0; i < review->findings.count; i++)
        has_lane[review->findings.items[i].type] = true;

    int lane_types[VG_MAX_FINDING_TYPES], lanes = 0;
    for (int type = 0; type < vg_finding_type_count; type++)
        if (has_lane[type])
            lane_types[lanes++] = type;

    fprintf(out, "<section class=chart><h2>Depth</h2><svg viewBox='0 0 %d %d' role=img aria-label='Depth over time'>",
            WIDTH, BOTTOM + AXIS_HEIGHT + LANE_PITCH * lanes);
    draw_zones(&chart);
    draw_grid(&chart);
    draw_columns(&chart);
    draw_level(&chart, "limit", review->allowed.near);
    draw_level(&chart, "limit", review->allowed.far);
    draw_time_axis(&chart);
    bool has_outage = draw_outages(&chart);
    for (int lane = 0; lane < lanes; lane++)
        draw_lane(&chart, lane_types[lane], BOTTOM + AXIS_HEIGHT + LANE_PITCH * lane);

    fputs("</svg><p class='note key'><span><i class=range></i>nearest to farthest</span>"
          "<span><i class=median></i>median</span><span><i class=limit></i>limits</span>"
          "<span><i class=blank></i>not measured</span><span><i class=warn></i>warning</span>"
          "<span><i class=fail></i>failure</span>",
          out);
    fputs(review->waived ? "<span><i class=waived></i>waived</span>" : "", out);
    fputs(has_outage ? "<span><i class=outage></i>outage</span>" : "", out);
    fputs("</p></section>\n", out);
}
