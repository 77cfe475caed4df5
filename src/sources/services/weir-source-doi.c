/* This kind looks a DOI up without loading its landing page. The note of a request is the DOI as a
 * link. */

#include "weir-source-kind.h"

static WeirNextRequest
make_first_request (WeirListing *listing, const char *address, GStrv parts)
{
  return (WeirNextRequest){ .url = weir_listing_print (listing, "%s://doi.org/api/handles/%s",
                                                       parts[1], parts[2]),
                            .note = address,
                            .flags = WEIR_LISTING_OPTIONAL };
}

static void
read_json (WeirListing *listing, JsonObject *object)
{
  g_autoptr (GPtrArray) values = weir_json_list_objects (object, "values");
  const char *target = listing->request->note;
  WeirNextRequest landing = { .kind = "signposting" };

  for (guint i = values->len; i > 0; i--)
    {
      const char *url =
          weir_json_get_string (weir_json_get_object (values->pdata[i - 1], "data"), "value");

      if (url != NULL &&
          g_strcmp0 (weir_json_get_string (values->pdata[i - 1], "type"), "URL") == 0)
        target = url;
    }

  if (target != listing->request->note && weir_source_kind_begin_known (listing, target))
    return;

  landing.url = target;
  landing.top = weir_listing_get_last_part (
      listing, weir_listing_unescape (listing, listing->request->note), "doi");
  weir_listing_add_request (listing, landing);
}

const WeirSourceKind weir_source_doi = { .name = "doi",
                                         .is_evident = TRUE,
                                         .pattern =
                                             "^(https?)://(?:dx\\.|www\\.)?doi\\.org/(10\\.[^?#]+)",
                                         .make_first_request = make_first_request,
                                         .read_json = read_json };
