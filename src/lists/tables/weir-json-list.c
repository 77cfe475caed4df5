/* json-glib parses only whole values, and its tree takes ten times the size of the text. So this
 * file first cuts the text into top-level values, and cuts a large value again at a comma. */

#include "config.h"

#include "weir-json-list.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-json-input.h"
#include "weir-json-records.h"
#include "weir-manifest-reader.h"
#include "weir-text.h"

#define MAX_DEPTH WEIR_MAX_JSON_DEPTH
#define BATCH (1 << 20)
/* A first value longer than this is taken for a whole document, and not for one of many records. */
#define MAX_FIRST_RECORD (16 << 20)
#define SPACE " \t\r\n"

/* A Level is an array or object that has not been closed yet. */
typedef struct
{
  char opener;
  gsize start;
  gsize key; /* The level's latest string starts at this offset in the text. */
  gsize key_end;
} Level;

typedef struct
{
  WeirListReader *reader; /* (unowned) */
  GString *text;          /* (owned) This part of the current value has not been parsed yet. */
  guint64 parsed;         /* This many bytes of the current value have been parsed. */
  guint64 value_line;
  guint64 text_line;
  guint64 line;
  guint findings; /* The reader had this many findings when the current value began. */
  Level levels[MAX_DEPTH];
  guint depth;
  gboolean in_string;
  gboolean escaped;
  gboolean is_first;
  gboolean one_a_line;          /* The first value fitted on its line. */
  gboolean has_several;         /* Another value starts a line of the sample. */
  const WeirManifest *manifest; /* (unowned) (nullable) */
} Json;

static gboolean
is_comment (const char *text)
{
  /* JSON that is copied from Markdown keeps its code fence. */
  return text[0] == '#' || g_str_has_prefix (text, "//") || g_str_has_prefix (text, "```");
}

gboolean
weir_json_list_detect (const char *sample)
{
  const char *p = sample + strspn (sample, SPACE);
  const char *inside;

  while (is_comment (p))
    {
      p += strcspn (p, "\r\n");
      p += strspn (p, SPACE);
    }
  if (*p != '[' && *p != '{')
    return FALSE;

  /* Markdown links and footnotes start with a bracket too. */
  inside = p + strspn (p, "[{" SPACE);
  if (g_ascii_isdigit (*inside) && inside[strspn (inside, "0123456789.," SPACE)] == '"')
    return TRUE;
  if (*inside == '"')
    return g_strstr_len (p, strcspn (p, "\r\n"), "](") == NULL || inside[-1] != '[';
  return g_str_has_prefix (inside, "//") || *inside == '}' ||
         (*inside == ']' && inside[1 + strspn (inside + 1, " ")] < ' ');
}

static gboolean
check_size (Json *json)
{
  guint64 size = json->parsed + json->text->len;

  if (json->is_first && size > MAX_FIRST_RECORD)
    size = MAX (size, json->reader->size);
  return weir_list_reader_check_document (json->reader, size);
}

static void
refuse_value (Json *json, guint64 line)
{
  g_autofree char *number = weir_text_count (line);

  if (json->one_a_line && json->parsed == 0)
    weir_list_reader_refuse (json->reader, line, _ ("not valid JSON"), json->text->str);
  else
    weir_list_reader_fail (
        json->reader,
        _ ("The JSON is damaged or cut short near line %s. Mend it or export it again."), number);
}

/* Parses the text with no limit on values or members, since cutting it into batches has bounded its
 * size. */
static void
parse_text (Json *json)
{
  guint error_line;
  g_autoptr (JsonNode) root =
      weir_json_parse (json->text->str, (WeirJsonLimits){ .values = G_MAXINT, .members = G_MAXINT },
                       &error_line, NULL);

  if (root == NULL)
    refuse_value (json, error_line > 0 ? json->text_line + error_line - 1 : json->line);
  else if (json->reader->import->columns != NULL ||
           !weir_manifest_reader_try_json (json->reader, root, json->has_several, &json->manifest))
    weir_json_records_read (json->reader, json->value_line == json->line ? json->line : 0, root);
}

static guint
count_findings (Json *json)
{
  return json->reader->added + json->reader->report->skipped;
}

static void
begin_value (Json *json)
{
  json->value_line = json->text_line = json->line;
  json->findings = count_findings (json);
  json->parsed = 0;
  json->manifest = NULL;
  g_string_truncate (json->text, 0);
}

static void
end_value (Json *json)
{
  if (!check_size (json))
    return;
  if (json->depth > 0)
    refuse_value (json, json->line);
  else
    parse_text (json);
  if (count_findings (json) == json->findings)
    weir_list_reader_skip (json->reader, json->value_line, NULL, json->text->str);

  if (json->is_first)
    json->one_a_line = json->value_line == json->line && json->text->len > strlen ("{}");
  json->is_first = FALSE;
  json->depth = 0;
}

/* People leave a comma before a closing bracket. */
static void
drop_trailing_comma (GString *value)
{
  gsize length = value->len;

  while (length > 0 && g_ascii_isspace (value->str[length - 1]))
    length--;
  if (length > 0 && value->str[length - 1] == ',')
    value->str[length - 1] = ' ';
}

/* Closes the open arrays and objects, parses the text, and opens them again under the same keys. */
static void
parse_batch (Json *json)
{
  g_autoptr (GString) reopened = g_string_new (NULL);

  for (guint i = 0; i < json->depth; i++)
    {
      Level *level = &json->levels[i];
      gboolean in_member = level->opener == '{' && i + 1 < json->depth;
      gsize length = in_member ? level->key_end - level->key : 0;

      level->start = reopened->len;
      g_string_append_c (reopened, level->opener);
      g_string_append_len (reopened, json->text->str + level->key, length);
      level->key = reopened->len - length;
      level->key_end = reopened->len;
      if (in_member)
        g_string_append_c (reopened, ':');
    }

  json->parsed += json->text->len - reopened->len;
  drop_trailing_comma (json->text);
  for (guint i = json->depth; i-- > 0;)
    g_string_append_c (json->text, json->levels[i].opener == '[' ? ']' : '}');
  parse_text (json);
  g_string_assign (json->text, reopened->str);
  json->text_line = json->line;
}

/* A small array or object is left whole, since its members describe each other. */
static gboolean
is_batch_due (const Json *json)
{
  /* Nothing is added from a document that may turn out too large. */
  gboolean in_doubt = json->is_first && json->reader->size > WEIR_MAX_DOCUMENT;

  return !in_doubt && (json->text->len - json->levels[json->depth - 1].start > BATCH ||
                       json->text->len > 4 * BATCH);
}

static void
scan_quote (Json *json)
{
  Level *level = &json->levels[json->depth - 1];

  json->in_string = !json->in_string;
  if (level->opener != '{')
    return;
  if (json->in_string)
    level->key = json->text->len;
  level->key_end = json->text->len + 1;
}

/* Takes one character that matters to the structure, and returns what follows it. */
static const char *
scan_mark (Json *json, const char *p)
{
  /* Python writes NaN and Infinity, though JSON lacks them. */
  if (g_str_has_prefix (p, "NaN") || g_str_has_prefix (p, "Infinity"))
    {
      g_string_append_c (json->text, '1');
      return p + strlen (*p == 'N' ? "NaN" : "Infinity");
    }

  if (*p == ',' && is_batch_due (json))
    {
      parse_batch (json);
      return p + 1;
    }
  if (*p == '"')
    scan_quote (json);
  else if (*p == ']' || *p == '}')
    {
      drop_trailing_comma (json->text);
      json->depth--;
    }
  else if ((*p == '[' || *p == '{') && json->depth == MAX_DEPTH)
    weir_list_reader_fail (json->reader, _ ("The JSON is nested more than 200 levels deep."));
  else if (*p == '[' || *p == '{')
    json->levels[json->depth++] = (Level){
      .opener = *p, .start = json->text->len, .key = json->text->len, .key_end = json->text->len
    };

  json->escaped = *p == '\\';
  g_string_append_c (json->text, *p);
  return p + 1;
}

/* Takes text into the current value until the value ends. Returns the rest, or NULL at a
 * comment. */
static const char *
scan_value (Json *json, const char *p)
{
  do
    {
      gsize plain = json->escaped;

      plain += strcspn (p + plain, json->in_string ? "\"\\" : "\"[]{},/NI");
      json->escaped = FALSE;
      g_string_append_len (json->text, p, plain);
      p += plain;
      if (p[0] == '/' && p[1] == '/')
        return NULL;
      if (*p != '\0')
        p = scan_mark (json, p);
    }
  while (*p != '\0' && json->depth > 0 && json->reader->error == NULL);
  return p;
}

/* Returns FALSE if the rest of the line is of no interest. */
static gboolean
scan (Json *json, const char *p)
{
  while (p != NULL && *p != '\0')
    {
      if (!check_size (json))
        return FALSE;
      if (json->depth == 0)
        {
          p += g_str_has_prefix (p, WEIR_BOM) ? strlen (WEIR_BOM) : 0;
          p += strspn (p, SPACE ",\x1a\x1e");
          if (*p != '[' && *p != '{')
            break;
          begin_value (json);
        }

      p = scan_value (json, p);
      if (json->depth == 0)
        end_value (json);
    }

  if (p == NULL || *p == '\0')
    return p != NULL;
  if (is_comment (p) || weir_list_reader_add_prose (json->reader, json->line, p) == 0)
    weir_list_reader_skip (json->reader, json->line, NULL, p);
  return FALSE;
}

static void
read_line (Json *json, WeirLine *line)
{
  if (json->depth > 0 &&
      weir_list_reader_check_document (json->reader, json->text->len + line->number - json->line))
    for (; json->line < line->number; json->line++)
      g_string_append_c (json->text, '\n');
  json->line = line->number;

  while (scan (json, line->text) && line->unfinished &&
         weir_line_input_continue_line (json->reader->input, line->length))
    continue;

  /* No string spans lines. */
  json->in_string = json->escaped = FALSE;
  if (json->depth > 0 && json->one_a_line && json->value_line == json->line &&
      json->text->len > strlen ("{"))
    end_value (json);
}

void
weir_json_list_read (WeirListReader *reader, const char *sample)
{
  g_autoptr (GString) text = g_string_new (NULL);
  Json json = { .reader = reader, .text = text, .is_first = TRUE };
  WeirLine *line;

  reader->report->form = "JSON";
  json.has_several = g_regex_match_simple ("}\\s*[\r\n]{", sample, G_REGEX_RAW, 0);
  while ((line = weir_line_input_read_line (reader->input)) != NULL)
    read_line (&json, line);
  if (json.depth > 0)
    end_value (&json);
}
