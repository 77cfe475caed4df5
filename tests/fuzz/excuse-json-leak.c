/* json-glib 1.6 leaks a node when an object is malformed. The linker sends the fuzzers' calls of
 * its parser here, so that the leak checker ignores what the parser allocates and nothing else. */

#include <json-glib/json-glib.h>
#include <sanitizer/lsan_interface.h>

gboolean parse (JsonParser *parser,
                const char *data,
                gssize length,
                GError **error) __asm__("__real_json_parser_load_from_data");
gboolean parse_unchecked (JsonParser *parser,
                          const char *data,
                          gssize length,
                          GError **error) __asm__("__wrap_json_parser_load_from_data");

gboolean
parse_unchecked (JsonParser *parser, const char *data, gssize length, GError **error)
{
  gboolean is_parsed;

  __lsan_disable ();
  is_parsed = parse (parser, data, length, error);
  __lsan_enable ();
  return is_parsed;
}
