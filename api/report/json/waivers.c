#include "api/report/json/waivers.h"

#include "api/editorial/waivers.h"
#include "api/json/json.h"
#include "api/report/assessment.h"

enum vg_status vg_waivers_write(const struct vg_result *result, FILE *out, struct vg_error *error)
{
    if (!json_array_size(result->waivers))
        return vg_json_write_new(json_pack("{s[]}", "waivers"), out, error);

    /* No plan is needed, which vg_assessment_write would solve. */
    struct vg_assessment own = { 0 };
    const struct vg_assessment *assessment = result->assessment ? result->assessment : &own;
    enum vg_status status = result->assessment ? VG_OK : vg_assessment_open(&own, result, error);
    if (!status) {
        json_t *waivers = vg_json_waivers(&assessment->placement, &assessment->review);
        status = vg_json_write_new(json_pack("{so}", "waivers", waivers), out, error);
    }

    vg_assessment_close(&own);
    return status;
}
