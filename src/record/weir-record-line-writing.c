/* This file writes the lines by hand, because a JSON tree for each would slow down a run of small
 * files. */

#include <string.h>

#include "weir-record-line-private.h"
#include "weir-rough-date.h"
#include "weir-signed-link.h"
#include "weir-url.h"

#define HASHED_FLAGS (WEIR_FILE_PROVENANCE | WEIR_FILE_DOUBTED | WEIR_FILE_SERVER_DIGEST)

static void
begin (GString *line, const char *type)
{
  g_string_append (line, "{\"type\":\"");
  g_string_append (line, type);
  g_string_append_c (line, '"');
}

static void
add_name (GString *line, const char *name)
{
  g_string_append (line, ",\"");
  g_string_append (line, name);
  g_string_append (line, "\":");
}

/* JSON cannot hold bytes that are not UTF-8. Such text then matches nothing, which costs only time.
 */
static void
add_text (GString *line, const char *name, const char *given)
{
  g_autofree char *mended =
      given != NULL && !g_utf8_validate (given, -1, NULL) ? g_utf8_make_valid (given, -1) : NULL;
  const char *text = mended != NULL ? mended : given;

  if (text == NULL)
    return;
  add_name (line, name);
  g_string_append_c (line, '"');
  for (; *text != '\0'; text++)
    if ((guchar) *text < ' ')
      g_string_append_printf (line, "\\u%04x", (guint) *text);
    else
      {
        if (*text == '"' || *text == '\\')
          g_string_append_c (line, '\\');
        g_string_append_c (line, *text);
      }
  g_string_append_c (line, '"');
}

static void
add_number (GString *line, const char *name, gint64 number)
{
  char digits[32];

  g_snprintf (digits, sizeof digits, "%" G_GINT64_FORMAT, number);
  add_name (line, name);
  g_string_append (line, digits);
}

static void
add_unless_zero (GString *line, const char *name, gint64 number)
{
  if (number != 0)
    add_number (line, name, number);
}

static void
add_flag (GString *line, const char *name, gboolean value)
{
  add_name (line, name);
  g_string_append (line, value ? "true" : "false");
}

static void
add_link (GString *line, const char *name, const char *public)
{
  g_autofree char *bare = g_strndup (public, strcspn (public, "?"));

  add_text (line, name, weir_signed_link_is_hidden (public) ? bare : public);
  if (weir_signed_link_is_hidden (public))
    add_text (line, "query_hash", public + strlen (bare) + strlen (WEIR_HIDDEN_QUERY));
}

static void
add_marks (GString *line, WeirFileFlags flags)
{
  g_autoptr (GString) words = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (weir_record_marks); i++)
    if (flags & weir_record_marks[i].flag)
      g_string_append_printf (words, "%s%s", words->len > 0 ? " " : "", weir_record_marks[i].word);
  add_text (line, "marks", words->len > 0 ? words->str : NULL);
}

/* An estimate is below zero. A size that was only measured is not worth keeping. */
static gint64
get_listed_size (const WeirFile *file)
{
  if (file->flags & WEIR_FILE_MEASURED)
    return 0;
  return file->expected.size_is_rough ? -file->expected.size : file->expected.size;
}

void
weir_record_line_append_format (GString *text)
{
  begin (text, "weir-record");
  add_number (text, "format", WEIR_RECORD_FORMAT);
  g_string_append (text, "}\n");
}

void
weir_record_line_append_source (GString *text, const WeirSourceFacts *source)
{
  g_autofree char *public = weir_source_facts_dup_public (source->address);

  begin (text, "source");
  add_text (text, "id", source->id);
  add_link (text, "address", public);
  add_text (text, "folder", source->top);
  add_text (text, "own_folder", source->own_top);
  add_text (text, "choices", source->choices);
  add_unless_zero (text, "since", source->since);
  if (source->is_forgotten)
    add_flag (text, "forgotten", TRUE);
  add_number (text, "at", source->changed_at);
  g_string_append (text, "}\n");
}

void
weir_record_line_append_check (GString *text, const WeirSourceFacts *source)
{
  begin (text, "check");
  add_text (text, "source", source->id);
  add_number (text, "at", source->checked_at);
  g_string_append (text, "}\n");
}

static void
add_names (GString *line, const WeirFile *file, const char *source_id)
{
  g_autofree char *public = weir_signed_link_dup_public (file->links.url);

  add_text (line, "path", file->name);
  add_link (line, "url", public);
  add_text (line, "source", source_id);
  if (g_strcmp0 (file->expected.name, source_id != NULL ? file->name : NULL) != 0)
    add_text (line, "listed_path", file->expected.name != NULL ? file->expected.name : "");
  add_text (line, "contested_path", file->saved.contested);
  add_marks (line, file->flags);
}

void
weir_record_line_append_file (GString *text, const WeirFile *file, const char *source_id)
{
  begin (text, "file");
  add_names (text, file, source_id);
  add_number (text, "size", file->saved.size);
  add_number (text, "time", file->saved.time);
  add_number (text, "crc32c", file->saved.fingerprint);
  add_text (text, "checksum", file->saved.checksum);
  add_text (text, "validator", file->saved.validator);
  add_unless_zero (text, "listed_size", get_listed_size (file));
  add_unless_zero (text, "listed_time", file->expected.time);
  add_text (text, "listed_etag", weir_tag_get_etag (file->expected.tag));
  add_text (text, "listed_checksum", file->expected.checksum);
  add_unless_zero (text, "entry_hash", file->saved.entry);
  add_unless_zero (text, "at", file->saved.fetched_at);
  g_string_append (text, "}\n");
}

void
weir_record_line_append_removed (GString *text, const WeirFile *file)
{
  begin (text, "removed");
  add_text (text, "path", file->name);
  add_number (text, "at", g_get_real_time ());
  g_string_append (text, "}\n");
}

void
weir_record_line_append_part (GString *text, const WeirFile *file, const char *part_suffix)
{
  g_autofree char *ranges = weir_ranges_to_string (file->partial.ranges);

  begin (text, "part");
  add_names (text, file, NULL);
  add_flag (text, "from_source", file->expected.source != 0);
  add_text (text, "suffix", part_suffix);
  add_text (text, "validator", file->partial.validator);
  add_text (text, "checksum", file->partial.digest);
  add_number (text, "size", file->partial.length);
  add_text (text, "ranges", ranges);
  g_string_append (text, "}\n");
}

void
weir_record_line_append_run (GString *text, const WeirPastRun *run)
{
  begin (text, "run");
  add_number (text, "at", run->started);
  add_number (text, "ended", run->ended);
  add_flag (text, "update", run->is_update);
  add_flag (text, "list", run->has_list);
  add_flag (text, "complete", run->is_complete);
  add_number (text, "completed", run->completed);
  add_number (text, "failed", run->failed);
  add_number (text, "bytes", (gint64) run->bytes);
  add_flag (text, "stopped", run->was_stopped);
  add_flag (text, "window", run->in_window);
  for (WeirFileOutcome outcome = 0; run->is_update && outcome < WEIR_N_FILE_OUTCOMES; outcome++)
    add_number (text, weir_file_outcome_get_name (outcome), run->changes.of[outcome]);
  g_string_append (text, "}\n");
}

static gint64
hash_all (const char *const *texts, gsize n_texts, const gint64 *numbers, gsize n_numbers)
{
  guint64 hash = 0;

  for (gsize i = 0; i < n_texts + n_numbers; i++)
    {
      hash ^= i >= n_texts       ? (guint64) numbers[i - n_texts]
              : texts[i] != NULL ? weir_url_hash (texts[i])
                                 : 0;
      hash = (hash ^ (hash >> 32)) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15) + 1;
    }
  return (gint64) (hash | 1);
}

guint64
weir_record_line_identify (const WeirFile *file)
{
  const char *path = file->expected.name;
  g_autofree char *public = NULL;

  if (file->expected.source != 0 && path != NULL && !g_str_has_suffix (path, "/"))
    return weir_url_hash (path);
  public = weir_signed_link_dup_public (file->links.url);
  return weir_url_hash (public);
}

gint64
weir_record_line_hash_file (const WeirFile *file)
{
  const char *const texts[] = { file->name, file->saved.contested, file->saved.checksum,
                                weir_tag_get_etag (file->expected.tag), file->expected.checksum };
  const gint64 numbers[] = { (gint64) weir_record_line_identify (file),
                             file->saved.size,
                             file->saved.fingerprint,
                             file->saved.fetched_at,
                             file->saved.entry,
                             get_listed_size (file),
                             file->expected.time,
                             file->flags & HASHED_FLAGS };

  return hash_all (texts, G_N_ELEMENTS (texts), numbers, G_N_ELEMENTS (numbers));
}

gint64
weir_record_line_hash_source (const WeirSourceFacts *source)
{
  g_autofree char *public = weir_source_facts_dup_public (source->address);
  const char *const texts[] = { source->id, public, source->top, source->own_top, source->choices };

  return hash_all (texts, G_N_ELEMENTS (texts), &source->since, 1);
}
