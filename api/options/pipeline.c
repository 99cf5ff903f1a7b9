#include "api/options/pipeline.h"

#include "api/json/json.h"

struct vg_pipeline_params vg_options_pipeline(const json_t *options, vg_frame_sink *sink, void *context)
{
    return (struct vg_pipeline_params){
        .method = vg_method_by_name(vg_json_get_text(options, "method")),
        .threads = vg_core_count(),
        .count = INT64_MAX,
        .sink = sink,
        .context = context,
    };
}
