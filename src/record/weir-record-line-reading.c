#include <string.h>

#include "weir-checksum.h"
#include "weir-file-name.h"
#include "weir-json-input.h"
#include "weir-record-line-private.h"
#include "weir-signed-link.h"
#include "weir-url.h"

#define LIMITS ((WeirJsonLimits){ .values = 256, .members = 64 })
#define MAX_ID 32
#define MAX_WORD 1024
/* No size or time comes near this, and sums of such numbers cannot overflow. */
#define MAX_NUMBER (G_GINT64_CONSTANT (1) << 56)

static gint64
get_number (JsonObject *object, const char *name, gint64 otherwise)
{
  JsonNode *node = json_object_get_member (object, name);
  gint64 number = node != NULL && JSON_NODE_HOLDS_VALUE (node) &&
                          json_node_get_value_type (node) == G_TYPE_INT64
                      ? json_node_get_int (node)
                      : otherwise;

  return number > -MAX_NUMBER && number < MAX_NUMBER ? number : otherwise;
}

static gboolean
get_flag (JsonObject *object, const char *name)
{
  JsonNode *node = json_object_get_member (object, name);

  return node != NULL && JSON_NODE_HOLDS_VALUE (node) && json_node_get_boolean (node);
}

/* Returns a copy of the member, or NULL unless it is made of @allowed and has at most @most of
 * them. */
static char *
dup_word (JsonObject *object, const char *name, const char *allowed, gsize most)
{
  const char *text = weir_json_get_string (object, name);
  gsize length = text != NULL ? strspn (text, allowed) : 0;

  return length > 0 && length <= most && text[length] == '\0' ? g_strdup (text) : NULL;
}

/* A validator goes into a request's header, so it must not be able to begin another. */
static char *
dup_validator (JsonObject *object, const char *name)
{
  const char *text = weir_json_get_string (object, name);

  for (const char *p = text; p != NULL && *p != '\0'; p++)
    if (((guchar) *p < ' ' && *p != '\t') || p - text > MAX_WORD)
      return NULL;
  return g_strdup (text);
}

static char *
dup_checksum (JsonObject *object, const char *name)
{
  g_autofree char *text = dup_word (object, name, G_CSET_a_2_z G_CSET_DIGITS ":-", MAX_WORD);
  char *value = text != NULL ? strchr (text, ':') : NULL;

  if (value == NULL)
    return text != NULL ? weir_checksum_parse (text) : NULL;
  *value = '\0';
  return weir_checksum_parse_named (text, value + 1);
}

static char *
dup_path (JsonObject *object, const char *name)
{
  const char *path = weir_json_get_string (object, name);

  return path != NULL && weir_file_name_is_safe (path) ? g_strdup (path) : NULL;
}

static char *
dup_link (JsonObject *object, const char *name)
{
  const char *bare = weir_json_get_string (object, name);
  g_autofree char *hash = dup_word (object, "query_hash", G_CSET_DIGITS "abcdef", MAX_ID);

  if (bare == NULL || bare[0] == '\0' || strlen (bare) > WEIR_MAX_URL_LENGTH ||
      strpbrk (bare, "\t\r\n") != NULL ||
      (strchr (bare, '?') != NULL && !weir_source_facts_has_bucket_query (bare)))
    return NULL;
  return hash != NULL ? g_strconcat (bare, WEIR_HIDDEN_QUERY, hash, NULL) : g_strdup (bare);
}

static char *
dup_id (JsonObject *object, const char *name)
{
  return dup_word (object, name, G_CSET_DIGITS "abcdef", MAX_ID);
}

static gboolean
is_top (const char *name)
{
  return name != NULL && strchr (name, '/') == NULL;
}

static gboolean
read_source (JsonObject *object, WeirRecordLine *line)
{
  WeirSourceFacts source = { .id = dup_id (object, "id"),
                             .address = dup_link (object, "address"),
                             .choices = g_strdup (weir_json_get_string (object, "choices")),
                             .own_top = g_strdup (weir_json_get_string (object, "own_folder")),
                             .top = g_strdup (weir_json_get_string (object, "folder")),
                             .since = get_number (object, "since", 0),
                             .is_forgotten = get_flag (object, "forgotten"),
                             .changed_at = get_number (object, "at", 0) };

  /* The names of the folders are made safe later, like any other name that a source gives. */
  line->source = g_memdup2 (&source, sizeof source);
  return source.id != NULL && source.address != NULL && is_top (source.top) &&
         is_top (source.own_top);
}

static gboolean
read_check (JsonObject *object, WeirRecordLine *line)
{
  WeirSourceFacts source = { .id = dup_id (object, "source"),
                             .checked_at = get_number (object, "at", 0) };

  line->source = g_memdup2 (&source, sizeof source);
  return source.id != NULL;
}

static gboolean
is_beside (const char *name, const char *other)
{
  gsize length = weir_file_name_get_base (name) - name;

  return !g_str_equal (name, other) && strncmp (name, other, length) == 0 &&
         strchr (other + length, '/') == NULL;
}

static gboolean
read_names (JsonObject *object, WeirRecordLine *line)
{
  WeirFile *file = line->file = weir_file_new ();
  const char *listed = weir_json_get_string (object, "listed_path");
  const char *marks = weir_json_get_string (object, "marks");

  line->source_id = dup_id (object, "source");
  file->name = dup_path (object, "path");
  file->links.url = dup_link (object, "url");
  file->saved.contested = dup_path (object, "contested_path");
  if (listed == NULL ? line->source_id != NULL : listed[0] != '\0')
    file->expected.name = g_strdup (listed != NULL ? listed : file->name);
  for (gsize i = 0; marks != NULL && i < G_N_ELEMENTS (weir_record_marks); i++)
    file->flags |=
        strstr (marks, weir_record_marks[i].word) != NULL ? weir_record_marks[i].flag : 0;

  return file->name != NULL && file->links.url != NULL &&
         weir_url_scheme_length (file->links.url) > 0 &&
         (file->saved.contested == NULL || is_beside (file->name, file->saved.contested));
}

static gboolean
read_file (JsonObject *object, WeirRecordLine *line)
{
  gint64 listed_size = get_number (object, "listed_size", 0);
  gboolean is_named = read_names (object, line);
  WeirFile *file = line->file;

  file->state = WEIR_STATE_DONE;
  file->flags |= file->saved.contested != NULL ? WEIR_FILE_CONFLICT : 0;
  file->saved.size = get_number (object, "size", -1);
  file->saved.time = get_number (object, "time", 0);
  file->saved.fingerprint = get_number (object, "crc32c", -1);
  file->saved.checksum = dup_checksum (object, "checksum");
  file->saved.validator = dup_validator (object, "validator");
  file->saved.fetched_at = get_number (object, "at", 0);
  file->saved.entry = get_number (object, "entry_hash", 0);
  file->expected.size = ABS (listed_size);
  file->expected.size_is_rough = listed_size < 0;
  file->expected.time = get_number (object, "listed_time", 0);
  file->expected.tag = dup_validator (object, "listed_etag");
  file->expected.checksum = dup_checksum (object, "listed_checksum");
  return is_named && file->saved.size >= 0 && file->saved.fingerprint >= -1 &&
         file->saved.fingerprint <= G_MAXUINT32;
}

static gboolean
read_removed (JsonObject *object, WeirRecordLine *line)
{
  line->file = weir_file_new ();
  line->file->name = dup_path (object, "path");
  return line->file->name != NULL;
}

static gboolean
read_part (JsonObject *object, WeirRecordLine *line)
{
  gboolean is_named = read_names (object, line);
  WeirPartial *partial = &line->file->partial;

  line->file->expected.source = get_flag (object, "from_source");
  line->part_suffix = dup_word (object, "suffix", G_CSET_DIGITS ".ofpart", MAX_ID);
  *partial = (WeirPartial){ .claimed = line->part_suffix != NULL &&
                                               g_str_has_prefix (line->part_suffix, WEIR_ASIDE_MARK)
                                           ? WEIR_CLAIMED_ASIDE
                                           : TRUE,
                            .validator = dup_validator (object, "validator"),
                            .length = MAX (get_number (object, "size", -1), -1),
                            .digest = dup_checksum (object, "checksum"),
                            .ranges = weir_ranges_parse (weir_json_get_string (object, "ranges")) };
  return is_named && partial->ranges != NULL && line->part_suffix != NULL &&
         g_str_has_suffix (line->part_suffix, ".part") &&
         g_array_index (partial->ranges, WeirRange, partial->ranges->len - 1).end < MAX_NUMBER;
}

static guint
get_count (JsonObject *object, const char *name)
{
  gint64 count = get_number (object, name, 0);

  return CLAMP (count, 0, G_MAXINT);
}

static gboolean
read_run (JsonObject *object, WeirRecordLine *line)
{
  line->run = (WeirPastRun){ .started = get_number (object, "at", 0),
                             .ended = get_number (object, "ended", 0),
                             .is_update = get_flag (object, "update"),
                             .has_list = get_flag (object, "list"),
                             .is_complete = get_flag (object, "complete"),
                             .was_stopped = get_flag (object, "stopped"),
                             .in_window = get_flag (object, "window"),
                             .bytes = MAX (get_number (object, "bytes", 0), 0),
                             .completed = get_count (object, "completed"),
                             .failed = get_count (object, "failed") };
  for (WeirFileOutcome outcome = 0; outcome < WEIR_N_FILE_OUTCOMES; outcome++)
    line->run.changes.of[outcome] = get_count (object, weir_file_outcome_get_name (outcome));
  return line->run.started > 0;
}

static gboolean
read_format (JsonObject *object, WeirRecordLine *line)
{
  line->format = get_number (object, "format", 0);
  return line->format > 0;
}

WeirRecordLine
weir_record_line_parse (const char *text)
{
  static const struct
  {
    const char *name;
    gboolean (*read) (JsonObject *object, WeirRecordLine *line);
  } types[] = {
    [WEIR_LINE_FORMAT] = { "weir-record", read_format },
    [WEIR_LINE_SOURCE] = { "source", read_source },
    [WEIR_LINE_FILE] = { "file", read_file },
    [WEIR_LINE_REMOVED] = { "removed", read_removed },
    [WEIR_LINE_PART] = { "part", read_part },
    [WEIR_LINE_RUN] = { "run", read_run },
    [WEIR_LINE_CHECK] = { "check", read_check },
  };
  g_autoptr (JsonNode) root = text[0] == '{' ? weir_json_parse (text, LIMITS, NULL, NULL) : NULL;
  JsonObject *object =
      root != NULL && JSON_NODE_HOLDS_OBJECT (root) ? json_node_get_object (root) : NULL;
  const char *name = weir_json_get_string (object, "type");
  WeirRecordLine line = { .type = WEIR_LINE_IGNORED };

  for (WeirLineType type = WEIR_LINE_FORMAT; name != NULL && type < G_N_ELEMENTS (types); type++)
    if (g_str_equal (name, types[type].name) && types[type].read (object, &line))
      line.type = type;
  if (line.type == WEIR_LINE_IGNORED)
    weir_record_line_clear (&line);
  return line;
}

void
weir_record_line_clear (WeirRecordLine *line)
{
  g_clear_pointer (&line->source, weir_source_facts_free);
  g_clear_pointer (&line->file, weir_file_free);
  g_clear_pointer (&line->source_id, g_free);
  g_clear_pointer (&line->part_suffix, g_free);
}
