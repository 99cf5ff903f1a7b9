#include "api/report/page/batch.h"

#include "api/json/json.h"
#include "api/report/json/verdict.h"
#include "api/report/page/common.h"
#include "api/report/page/html.h"
#include "core/util/arithmetic.h"

#include <string.h>

struct page {
    FILE *out;
    const json_t *batch, *rows;
    int screens; /* 1 or 2 */
    bool second_leads;
    size_t usual[2]; /* for each column: a row that is judged as most are. Any other says how it differs. */
};

/* What the batch, or one of its rows, says of the screen in a column of the page. */
static const json_t *on_screen(const struct page *page, const json_t *document, int column)
{
    bool is_second = page->second_leads ? column == 0 : column == 1;
    return is_second ? json_object_get(document, "second") : document;
}

static const json_t *viewing_of(const struct page *page, size_t row, int column)
{
    return json_object_get(on_screen(page, json_array_get(page->rows, row), column), "viewing");
}

static const json_t *profile_of(const struct page *page, size_t row)
{
    return json_object_get(json_array_get(page->rows, row), "profile");
}

static bool judged_alike(const struct page *page, size_t row, size_t other, int column)
{
    return json_equal(viewing_of(page, row, column), viewing_of(page, other, column)) &&
           json_equal(profile_of(page, row), profile_of(page, other));
}

/* The Boyer-Moore majority vote. */
static size_t usual_row(const struct page *page, int column)
{
    size_t candidate = 0;
    int lead = 0;

    for (size_t row = 0; row < json_array_size(page->rows); row++) {
        if (lead == 0)
            candidate = row;
        lead += judged_alike(page, row, candidate, column) ? 1 : -1;
    }
    return candidate;
}

static bool has_exceptions(const struct page *page, int column)
{
    for (size_t row = 0; row < json_array_size(page->rows); row++)
        if (!judged_alike(page, row, page->usual[column], column))
            return true;
    return false;
}

/* A viewing to name a column by; NULL unless all its jobs are for one screen. */
static const json_t *common_screen(const struct page *page, int column)
{
    static const char *const members[] = { "screen", "screen_width_m" };
    const json_t *first = viewing_of(page, 0, column);

    for (size_t row = 1; row < json_array_size(page->rows); row++)
        for (size_t i = 0; i < VG_COUNT(members); i++)
            if (!json_equal(json_object_get(viewing_of(page, row, column), members[i]),
                            json_object_get(first, members[i])))
                return NULL;
    return first;
}

static void write_conditions(const struct page *page, size_t row, int column)
{
    vg_page_screen(page->out, viewing_of(page, row, column));
    vg_html(page->out, json_array_get(page->rows, row), ", by the profile <b>{profile}</b>.");
}

static void write_totals(const struct page *page, int column)
{
    const json_t *totals = on_screen(page, page->batch, column);

    fputs("<div>", page->out);
    vg_page_verdict(page->out, totals, common_screen(page, column), "Every job passes.");

    fputs("<p class=facts>", page->out);
    if (json_array_size(page->rows)) {
        fputs(has_exceptions(page, column) ? "Unless a job says otherwise, judged for " : "Judged for ", page->out);
        write_conditions(page, page->usual[column], column);
    }

    vg_html(page->out, totals,
            "</p><dl class='figures totals'><div><dt>Fail<dd>{counts.fail}</div><div><dt>Warn<dd>{counts.warn}</div>"
            "<div><dt>Pass<dd>{counts.pass}</div><div><dt>Pending<dd>{counts.pending}</div></dl></div>\n");
}

static void write_failing_shot(FILE *out, const json_t *shot)
{
    vg_html(out, shot, vg_json_get_text(shot, "name") ? "<dt><b>{name}</b>" : "<dt><b>Shot {number}</b>");
    vg_html(out, shot, " <span class=when>{first_timecode} to {last_timecode}</span>");

    const json_t *reasons = json_object_get(shot, "reasons");
    for (size_t i = 0; i < json_array_size(reasons); i++) {
        fputs("<dd>", out);
        vg_html_text(out, json_string_value(json_array_get(reasons, i)));
    }
}

static void write_failing_shots(FILE *out, const json_t *judged)
{
    const json_t *shots = json_object_get(judged, "failing_shots");
    fputs("<dl class=shots>", out);
    for (size_t i = 0; i < json_array_size(shots); i++)
        write_failing_shot(out, json_array_get(shots, i));
    fputs("</dl>", out);

    const json_t *counts = json_object_get(judged, "counts");
    int unlisted = (int)vg_json_get_number(json_object_get(counts, "shots"), "fail", 0) - (int)json_array_size(shots);
    if (unlisted > 0)
        fprintf(out, "<p class=note>The job's own report has the other %d.</p>", unlisted);
    if (vg_json_get_number(counts, "waived", 0) > 0)
        vg_html(out, counts, "<p class=note>Waived findings: {waived}</p>");
}

static void write_cell(const struct page *page, size_t row, int column)
{
    const json_t *job = json_array_get(page->rows, row), *judged = on_screen(page, job, column);
    FILE *out = page->out;

    /* On a phone the columns are stacked, and have no headings. */
    fputs("<td><span class=screen>", out);
    vg_page_screen_name(out, viewing_of(page, row, column));
    fputs("</span>", out);

    if (vg_json_get_text(judged, "verdict"))
        vg_html(out, judged, "<span class='tag {verdict}'>{verdict}</span>");
    else
        vg_html(out, job, "<span class='tag pending'>{state}</span>");

    fputs("<ul>", out);
    vg_page_reasons(out, judged);
    fputs("</ul>", out);
    write_failing_shots(out, judged);

    if (!judged_alike(page, row, page->usual[column], column)) {
        fputs("<p class=note>For ", out);
        write_conditions(page, row, column);
        fputs("</p>", out);
    }
}

/* Of both screens; "pending" if there is none. */
static const char *verdict_of(const json_t *row)
{
    const char *verdict = vg_json_overall_verdict(row);
    return verdict ? verdict : "pending";
}

static void write_jobs(const struct page *page)
{
    static const char *const worst_first[] = { "fail", "warn", "pending", "pass" };

    fputs("<section><h2>Jobs, worst first</h2><table class=jobs><thead><tr><th>Job", page->out);
    for (int column = 0; column < page->screens; column++) {
        const json_t *screen = common_screen(page, column);
        fputs("<th>", page->out);
        if (screen)
            vg_page_screen_name(page->out, screen);
        else
            fputs("Verdict", page->out);
    }
    fputs("</thead>\n", page->out);

    for (size_t rank = 0; rank < VG_COUNT(worst_first); rank++)
        for (size_t row = 0; row < json_array_size(page->rows); row++) {
            if (strcmp(verdict_of(json_array_get(page->rows, row)), worst_first[rank]) != 0)
                continue;

            vg_html(page->out, json_array_get(page->rows, row), "<tr><th scope=row>{name}");
            for (int column = 0; column < page->screens; column++)
                write_cell(page, row, column);
            fputc('\n', page->out);
        }
    fputs("</table></section>\n", page->out);
}

enum vg_status vg_batch_page_write(const json_t *batch, FILE *out, struct vg_error *error)
{
    if (!batch)
        return vg_fail_memory(error);

    struct page page = {
        .out = out,
        .batch = batch,
        .rows = json_object_get(batch, "jobs"),
        .screens = json_object_get(batch, "second") ? 2 : 1,
        .second_leads = vg_json_second_is_worse(batch),
    };
    for (int column = 0; column < page.screens; column++)
        page.usual[column] = usual_row(&page, column);

    const char *name = vg_json_get_text(batch, "name");
    vg_page_begin(out, "batch report", name ? name : "Batch");
    fputs("</header><div class=screens>", out);
    for (int column = 0; column < page.screens; column++)
        write_totals(&page, column);
    fputs("</div>\n", out);

    write_jobs(&page);
    fputs("<footer>A job's own report has pictures of its findings, and how to fix them.</footer></body></html>\n",
          out);
    return ferror(out) ? vg_fail_errno(error, "cannot write the batch's page") : VG_OK;
}
