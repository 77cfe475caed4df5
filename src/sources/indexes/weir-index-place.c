#include "weir-index-place.h"

#include <string.h>

#include "weir-file-name.h"
#include "weir-index-row.h"
#include "weir-source-sums.h"
#include "weir-url.h"
#include "weir-xml-input.h"

#define FOLDER_KEYS " dir directory dirname subdir folder path cwd cd sd p "
#define FILE_KEYS " file filename download dl get "
#define PAGE_KEYS " page p pg paged pagenum offset start skip "
#define ACTIONS " logout log-out log_out logoff signout sign-out sign_out delete remove "
/* In a path, these words are more often the names of folders. */
#define QUERY_ACTIONS ACTIONS "del rm unlink trash purge rename move edit upload mkdir chmod reset "
/* These parameters say what a script is to do, and only these values of theirs are harmless. */
#define VERB_KEYS " action act do op cmd task "
#define READING_VERBS " download dl get getfile file view show list ls browse dir open index read "
#define PAGE_EXTENSIONS " html htm xhtml shtml php asp aspx jsp cgi pl "
#define MOST_PARAMETERS 32

static gboolean
is_among (const char *word, const char *words)
{
  g_autofree char *lowered = g_ascii_strdown (word, -1);

  return lowered[0] != '\0' && weir_xml_is_among (lowered, words);
}

static gboolean
is_number (const char *text)
{
  return text[0] != '\0' && text[strspn (text, G_CSET_DIGITS)] == '\0';
}

/* Servers leave a percent sign bare, even beside escapes, and GLib refuses such a text. */
static char *
dup_unescaped (const char *text)
{
  GString *plain = g_string_sized_new (strlen (text));

  for (const char *p = text; *p != '\0'; p++)
    {
      int byte = *p == '%' && g_ascii_isxdigit (p[1]) && g_ascii_isxdigit (p[2])
                     ? g_ascii_xdigit_value (p[1]) * 16 + g_ascii_xdigit_value (p[2])
                     : 0;

      g_string_append_c (plain, byte != 0 ? (char) byte : *p);
      p += byte != 0 ? 2 : 0;
    }
  return g_string_free (plain, FALSE);
}

/* Returns keys and values in turn. A query with no "=", such as "?/pub/", is a value with the key
 * "path". */
static GPtrArray *
split_query (const char *query)
{
  g_auto (GStrv) pairs = g_strsplit_set (query != NULL ? query : "", "&;", MOST_PARAMETERS);
  GPtrArray *parts = g_ptr_array_new_with_free_func (g_free);

  if (query != NULL && strchr (query, '=') == NULL && strchr (query, '/') != NULL)
    {
      g_ptr_array_add (parts, g_strdup ("path"));
      g_ptr_array_add (parts, dup_unescaped (query));
      return parts;
    }
  for (gsize i = 0; pairs[i] != NULL; i++)
    {
      char *value = g_strdelimit (pairs[i], "+", ' ') + strcspn (pairs[i], "=");

      g_ptr_array_add (parts, g_strndup (pairs[i], value - pairs[i]));
      g_ptr_array_add (parts, dup_unescaped (*value == '=' ? value + 1 : pairs[i]));
    }
  return parts;
}

/* Returns @path with a slash after each name and with no other slashes or "." names. */
static char *
dup_normal_folder (const char *path)
{
  g_auto (GStrv) names = g_strsplit_set (path, "/\\", -1);
  GString *folder = g_string_new (NULL);

  for (gsize i = 0; names[i] != NULL; i++)
    if (names[i][0] != '\0' && !g_str_equal (names[i], "."))
      g_string_append_printf (folder, "%s/", names[i]);
  return g_string_free (folder, FALSE);
}

static gboolean
climbs (const char *path)
{
  g_autofree char *framed = g_strconcat ("/", path, "/", NULL);

  return strstr (framed, "/../") != NULL || strstr (framed, "/./") != NULL;
}

static gboolean
is_web_page (const char *name)
{
  g_autofree char *extension = weir_file_name_dup_extension (name);

  return extension != NULL && is_among (extension, PAGE_EXTENSIONS);
}

/* Returns the length of @path without a last name such as "index.php", which stands for its
 * folder. */
static gsize
measure_page (const char *path)
{
  const char *base = weir_file_name_get_base (path);
  gboolean is_default = g_ascii_strncasecmp (base, "index.", strlen ("index.")) == 0 ||
                        g_ascii_strncasecmp (base, "default.", strlen ("default.")) == 0;

  return is_default && is_web_page (base) ? (gsize) (base - path) : strlen (path);
}

/* "p" is also a usual key for the number of a page. */
static gboolean
is_folder_key (const char *key, const char *value)
{
  return is_among (key, FOLDER_KEYS) && !(is_among (key, PAGE_KEYS) && is_number (value));
}

WeirIndexPlace *
weir_index_place_new (const char *url, const char *name)
{
  g_autoptr (WeirUrl) parsed = weir_url_parse (url, NULL);
  g_autoptr (GPtrArray) query = split_query (parsed != NULL ? parsed->query : NULL);
  WeirIndexPlace *self = g_new0 (WeirIndexPlace, 1);
  const char *inner = "";
  const char *base;

  for (guint i = 0; i < query->len && self->key == NULL; i += 2)
    {
      g_autofree char *last = g_path_get_basename (query->pdata[i + 1]);

      if (!is_folder_key (query->pdata[i], query->pdata[i + 1]) && g_strcmp0 (last, name) != 0)
        continue;
      self->key = g_strdup (query->pdata[i]);
      inner = query->pdata[i + 1];
    }

  self->url = g_strdup (url);
  self->inner = dup_normal_folder (inner);
  self->page = dup_unescaped (parsed != NULL ? parsed->path : "/");
  self->page[measure_page (self->page)] = '\0';
  base = weir_file_name_get_base (self->page);
  if (base[0] == '\0' || is_web_page (base))
    self->folder = g_strdup_printf ("%.*s%s", (int) (base - self->page), self->page, self->inner);
  else
    self->folder = g_strdup_printf ("%s/%s", self->page, self->inner);
  return self;
}

void
weir_index_place_free (WeirIndexPlace *self)
{
  g_free (self->url);
  g_free (self->page);
  g_free (self->key);
  g_free (self->inner);
  g_free (self->folder);
  g_free (self);
}

gboolean
weir_index_place_is_folder (const WeirIndexPlace *self)
{
  return g_str_has_suffix (self->page, "/") || self->key != NULL;
}

static gboolean
begins_with (const WeirIndexPlace *self, const char *path, const char *start)
{
  return self->any_case ? g_ascii_strncasecmp (path, start, strlen (start)) == 0
                        : g_str_has_prefix (path, start);
}

/* Both paths end with a slash, or are empty. */
static WeirLead
compare_folders (const WeirIndexPlace *self, const char *here, const char *there)
{
  if (climbs (there))
    return WEIR_LEADS_ABOVE;
  if (begins_with (self, there, here))
    return there[strlen (here)] != '\0' ? WEIR_LEADS_BELOW : WEIR_LEADS_HERE;
  return begins_with (self, here, there) ? WEIR_LEADS_ABOVE : WEIR_LEADS_ASIDE;
}

static char *
dup_name (const char *here, const char *there, WeirLead lead)
{
  return lead == WEIR_LEADS_BELOW
             ? g_strndup (there + strlen (here), strlen (there + strlen (here)) - 1)
             : g_path_get_basename (there);
}

static gboolean
query_acts (GPtrArray *query)
{
  for (guint i = 0; i < query->len; i += 2)
    if (is_among (query->pdata[i], QUERY_ACTIONS) ||
        strcasestr (query->pdata[i], "delete") != NULL ||
        (is_among (query->pdata[i], VERB_KEYS) && !is_among (query->pdata[i + 1], READING_VERBS)) ||
        (is_among (query->pdata[i + 1], QUERY_ACTIONS) &&
         !is_among (query->pdata[i], FOLDER_KEYS FILE_KEYS)))
      return TRUE;
  return FALSE;
}

static gboolean
path_acts (const char *path)
{
  g_auto (GStrv) names = g_strsplit (path, "/", -1);

  for (gsize i = 0; names[i] != NULL; i++)
    {
      if (is_web_page (names[i]))
        *strrchr (names[i], '.') = '\0';
      if (is_among (names[i] + strspn (names[i], "~_"), ACTIONS))
        return TRUE;
    }
  return FALSE;
}

/* A parameter of any other name can name a folder too, if the link's text shows its value. */
static char *
locate_by_query (const WeirIndexPlace *self,
                 GPtrArray *query,
                 const char *text,
                 WeirIndexTarget *target)
{
  const char *folder = NULL;
  const char *shown = "";
  const char *file = NULL;
  g_autofree char *joined = NULL;
  g_autofree char *there = NULL;

  for (guint i = 0; i < query->len; i += 2)
    {
      const char *key = query->pdata[i];
      const char *value = query->pdata[i + 1];
      g_autofree char *last = g_path_get_basename (value);
      gboolean is_shown = weir_index_row_shows_name (text, last);

      if (g_strcmp0 (key, self->key) == 0 || is_folder_key (key, value))
        folder = value;
      else if (is_among (key, FILE_KEYS) && (is_shown || weir_file_name_is_data_file (last)))
        file = value;
      else if (is_shown)
        shown = value;
    }

  target->is_in_query = TRUE;
  target->has_usual_key = folder != NULL;
  target->is_file = file != NULL;
  if (folder == NULL)
    folder = file == NULL ? shown : strchr (file, '/') == NULL ? self->inner : "";
  joined = g_strconcat (folder, file != NULL ? "/" : "", file, NULL);
  there = dup_normal_folder (joined);
  target->is_folder = g_str_has_suffix (joined, "/");
  target->lead = compare_folders (self, self->inner, there);
  return dup_name (self->inner, there, target->lead);
}

static gboolean
is_numbered_page (const char *name)
{
  const char *rest = g_str_has_prefix (name, "page")    ? name + strlen ("page")
                     : g_str_has_prefix (name, "index") ? name + strlen ("index")
                                                        : "";
  gsize digits;

  rest += strspn (rest, "/-_");
  digits = strspn (rest, G_CSET_DIGITS);
  return digits > 0 && (rest[digits] == '\0' || is_web_page (name));
}

static char *
locate_by_path (const WeirIndexPlace *self, const char *path, WeirIndexTarget *target)
{
  /* "a/index.html" stands for the folder "a", but this folder's own "index.html" is a file. */
  gsize length = measure_page (path) > strlen (self->folder) ? measure_page (path) : strlen (path);
  g_autofree char *there =
      g_strdup_printf ("%.*s%s", (int) length, path, path[length - 1] == '/' ? "" : "/");
  g_autofree char *parent = g_strndup (path, weir_file_name_get_base (path) - path);
  g_autofree char *parent_name = g_path_get_basename (parent);
  g_autofree char *own_name = g_path_get_basename (self->folder);
  char *name;

  target->is_folder = path[length - 1] == '/';
  target->is_in_namesake = own_name[0] != '/' && g_str_equal (parent_name, own_name);
  if (target->lead != WEIR_LEADS_AWAY)
    {
      target->lead = compare_folders (self, self->folder, there);
      target->is_in_ancestor = compare_folders (self, self->folder, parent) == WEIR_LEADS_ABOVE;
    }
  if (target->is_in_ancestor && measure_page (path) < strlen (path))
    target->lead = WEIR_LEADS_ABOVE;
  if (target->lead == WEIR_LEADS_BELOW && there[strlen (self->folder)] == '/')
    target->lead = WEIR_LEADS_ASIDE;

  name = dup_name (self->folder, there, target->lead);
  target->acts |= path_acts (target->lead == WEIR_LEADS_BELOW ? name : path);
  target->is_numbered_page = is_numbered_page (name);
  return name;
}

static gboolean
is_file_name (const char *text)
{
  return strchr (text, '/') == NULL && weir_file_name_is_data_file (text);
}

/* A breadcrumb may show the name of this folder, or of one above. */
static gboolean
is_subfolder_name (const WeirIndexPlace *self, const char *text)
{
  return g_str_has_suffix (text, "/") && text[strspn (text, "./")] != '\0' &&
         strstr (self->folder, text) == NULL && strstr (text, "//") == NULL;
}

WeirIndexTarget
weir_index_place_locate (const WeirIndexPlace *self, const char *url, const char *text, char **name)
{
  g_autoptr (WeirUrl) parsed = weir_url_parse (url, NULL);
  g_autoptr (GPtrArray) query = split_query (parsed != NULL ? parsed->query : NULL);
  g_autofree char *path = dup_unescaped (parsed != NULL ? parsed->path : "/");
  g_autofree char *page = g_strndup (path, measure_page (path));
  WeirIndexTarget target = { .has_query = query->len > 0, .acts = query_acts (query) };
  const char *last;

  if (parsed == NULL || !weir_url_is_same_origin (url, self->url))
    target.lead = WEIR_LEADS_AWAY;
  if (target.lead != WEIR_LEADS_AWAY && g_str_equal (page, self->page) &&
      (target.has_query || !weir_index_row_shows_name (text, weir_file_name_get_base (path))))
    *name = locate_by_query (self, query, text, &target);
  else
    *name = locate_by_path (self, path, &target);

  target.text_is_name = is_file_name (text) || is_subfolder_name (self, text);
  if (is_file_name (text) && target.has_query && !g_str_equal (url, self->url) &&
      target.lead != WEIR_LEADS_AWAY &&
      !weir_file_name_is_data_file (weir_file_name_get_base (*name)) &&
      !weir_index_row_shows_name (text, weir_file_name_get_base (*name)) &&
      strstr (self->folder, text) == NULL)
    {
      g_free (*name);
      *name = g_strdup (text);
      target.lead = WEIR_LEADS_BELOW;
      target.is_in_query = target.is_file = target.is_named_by_text = TRUE;
      target.is_folder = FALSE;
    }

  last = weir_file_name_get_base (*name);
  target.is_deeper = target.lead == WEIR_LEADS_BELOW && last != *name;
  target.is_shown = weir_index_row_shows_name (text, last);
  target.has_file_name = !target.is_folder && (weir_file_name_is_data_file (last) ||
                                               weir_source_sums_is_for_folder (last));
  target.is_web_page = !target.is_folder && is_web_page (last);
  path[weir_file_name_get_base (path) - path] = '\0';
  target.parent_hash = g_str_hash (path) + (parsed != NULL ? g_str_hash (parsed->host) : 0);
  return target;
}

/* Returns the number of the page in @url, or 0, and appends the other parameters to @others. */
static guint64
split_page_number (const char *url, GString *others)
{
  const char *start = strchr (url, '?');
  g_autoptr (GPtrArray) query = split_query (start != NULL ? start + 1 : NULL);
  guint64 number = 0;

  for (guint i = 0; i < query->len; i += 2)
    if (is_among (query->pdata[i], PAGE_KEYS) && is_number (query->pdata[i + 1]))
      number = g_ascii_strtoull (query->pdata[i + 1], NULL, 10);
    else
      g_string_append_printf (others, "%s=%s&", (char *) query->pdata[i],
                              (char *) query->pdata[i + 1]);
  return number;
}

guint64
weir_index_find_later_page (const char *current, const char *url, gboolean *keeps_order)
{
  g_autoptr (GString) current_others = g_string_new (NULL);
  g_autoptr (GString) others = g_string_new (NULL);
  guint64 current_number = split_page_number (current, current_others);
  guint64 number = split_page_number (url, others);

  *keeps_order = g_string_equal (others, current_others);
  return number > current_number ? number : 0;
}
