#include "config.h"

#include "weir-source-sums.h"

#include <glib/gi18n-lib.h>
#include <string.h>

#include "weir-checksum-file.h"
#include "weir-file-name.h"

/* A request for a checksum file has this in place of a kind. Its note is a Role and then the path
 * of the checksum file. */
#define KIND "checksums"

typedef enum
{
  ROLE_NONE = 0,
  ROLE_FOLDER = 'f',
  ROLE_SIDECAR = 's',
  /* The name is like a sidecar's, and its file may have been on the page before. */
  ROLE_PERHAPS_SIDECAR = 'p',
} Role;

/* The strongest algorithm comes first. */
static const char *const algorithms[] = { "sha512", "sha384", "sha256", "sha1", "md5" };

/* A sidecar's note may begin with this mark, and the escaped URL and path of a weaker sidecar, each
 * followed by a space. The weaker one is read if the stronger one has no checksum. */
#define HAS_SPARE '+'

static const char *
skip_spare (const char *note)
{
  const char *space = note[0] == HAS_SPARE ? strchr (note, ' ') : NULL;

  space = space != NULL ? strchr (space + 1, ' ') : NULL;
  return space != NULL ? space + 1 : note;
}

/* ---- Names ---- */

gboolean
weir_source_sums_is_for_folder (const char *path)
{
  static const char *const endings[] = { "sum", "sums", "checksums" };
  const char *name = weir_file_name_get_base (path);

  for (gsize i = 0; i < G_N_ELEMENTS (algorithms); i++)
    for (gsize j = 0; j < G_N_ELEMENTS (endings) &&
                      g_ascii_strncasecmp (name, algorithms[i], strlen (algorithms[i])) == 0;
         j++)
      {
        const char *rest = name + strlen (algorithms[i]);
        gsize length = strlen (endings[j]);

        if (g_ascii_strncasecmp (rest, endings[j], length) == 0 &&
            (rest[length] == '\0' || g_ascii_strcasecmp (rest + length, ".txt") == 0))
          return TRUE;
      }
  return FALSE;
}

/* Returns "a.nc" for a @path such as "a.nc.md5" or "a.nc.SHA256sum.txt", and otherwise NULL. A
 * lower
 * @rank stands for a stronger algorithm. */
static char *
dup_subject (const char *path, guint *rank)
{
  static const char *const endings[] = { "", "sum", "sums", ".txt", "sum.txt", "sums.txt", NULL };
  const char *name = weir_file_name_get_base (path);

  for (const char *dot = strchr (name, '.'); dot != NULL; dot = strchr (dot + 1, '.'))
    for (guint i = 0; i < G_N_ELEMENTS (algorithms) && dot > name; i++)
      {
        gsize length = strlen (algorithms[i]);
        g_autofree char *ending = g_ascii_strncasecmp (dot + 1, algorithms[i], length) == 0
                                      ? g_ascii_strdown (dot + 1 + length, -1)
                                      : NULL;

        if (ending == NULL || !g_strv_contains (endings, ending))
          continue;
        if (rank != NULL)
          *rank = i;
        return g_strndup (path, dot - path);
      }
  return NULL;
}

static int
get_folder_length (const char *path)
{
  return (int) (weir_file_name_get_base (path) - path);
}

char *
weir_source_sums_dup_scope (const WeirListingRequest *request, gboolean *is_sidecar)
{
  const char *note = skip_spare (request->note);
  const char *path = note + 1;

  if (!g_str_equal (request->kind, KIND) || note[0] == '\0')
    return NULL;
  if (is_sidecar != NULL)
    *is_sidecar = note[0] == ROLE_SIDECAR;
  return note[0] == ROLE_FOLDER ? g_strndup (path, get_folder_length (path))
                                : dup_subject (path, NULL);
}

/* ---- Finding checksum files ---- */

/* A Subject is a path that a sidecar of this reply is named after. */
typedef struct
{
  const WeirListedFile *sidecar; /* (unowned) This is the path's strongest sidecar. */
  guint rank;
  const WeirListedFile *spare; /* (unowned) (nullable) This is a weaker sidecar. */
  const WeirListedFile *file;  /* (unowned) (nullable) */
  gboolean is_ambiguous;       /* Several links have this path. */
} Subject;

/* Returns a table that maps a path to its Subject. */
static GHashTable *
map_subjects (const GArray *files)
{
  GHashTable *subjects = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);

  for (guint i = 0; i < files->len; i++)
    {
      Subject found = { .sidecar = &g_array_index (files, WeirListedFile, i) };
      g_autofree char *path =
          found.sidecar->name != NULL ? dup_subject (found.sidecar->name, &found.rank) : NULL;
      Subject *known = path != NULL ? g_hash_table_lookup (subjects, path) : NULL;

      found.spare = known != NULL ? known->sidecar : NULL;
      if (known != NULL && found.rank > known->rank)
        known->spare = found.sidecar;
      if (path != NULL && (known == NULL || found.rank < known->rank))
        g_hash_table_insert (subjects, g_steal_pointer (&path), g_memdup2 (&found, sizeof found));
    }

  for (guint i = 0; i < files->len && g_hash_table_size (subjects) > 0; i++)
    {
      const WeirListedFile *file = &g_array_index (files, WeirListedFile, i);
      Subject *subject = file->name != NULL ? g_hash_table_lookup (subjects, file->name) : NULL;

      if (subject == NULL)
        continue;
      subject->is_ambiguous |=
          subject->file != NULL && !g_str_equal (subject->file->url, file->url);
      subject->file = file;
    }
  return subjects;
}

/* A source that lists a checksum for its checksum file lists one for every other file too. */
static Role
choose_role (const WeirListing *listing,
             const WeirListedFile *file,
             const char *subject_path,
             const Subject *subject)
{
  const char *first = g_array_index (listing->files, WeirListedFile, 0).name;

  if (subject == NULL)
    return file->checksum == NULL && weir_source_sums_is_for_folder (file->name) ? ROLE_FOLDER
                                                                                 : ROLE_NONE;
  if (subject->file != NULL)
    return subject->sidecar == file && subject->file->checksum == NULL && !subject->is_ambiguous &&
                   weir_selection_wants_file (listing->selection, subject_path)
               ? ROLE_SIDECAR
               : ROLE_NONE;
  if (file->checksum != NULL)
    return ROLE_NONE;
  /* A bucket lists its keys in order. With no file of that name, "all.md5" is about its folder. */
  return (listing->request->flags & WEIR_LISTING_CONTINUES) && g_strcmp0 (subject_path, first) < 0
             ? ROLE_PERHAPS_SIDECAR
             : ROLE_FOLDER;
}

void
weir_source_sums_find (WeirListing *listing)
{
  g_autoptr (GHashTable) subjects = map_subjects (listing->files);

  for (guint i = 0; i < listing->files->len && weir_listing_goes_on (listing); i++)
    {
      const WeirListedFile *file = &g_array_index (listing->files, WeirListedFile, i);
      g_autofree char *path = file->name != NULL ? dup_subject (file->name, NULL) : NULL;
      const Subject *subject = path != NULL ? g_hash_table_lookup (subjects, path) : NULL;
      Role role = file->name != NULL ? choose_role (listing, file, path, subject) : ROLE_NONE;
      const char *spare =
          role == ROLE_SIDECAR && subject != NULL && subject->spare != NULL
              ? weir_listing_print (listing, "%c%s %s ", HAS_SPARE,
                                    weir_listing_escape (listing, subject->spare->url, FALSE),
                                    weir_listing_escape (listing, subject->spare->name, FALSE))
              : "";
      g_autofree char *note =
          role != ROLE_NONE ? g_strdup_printf ("%s%c%s", spare, role, file->name) : NULL;

      if (note != NULL)
        weir_listing_add_request (
            listing, (WeirNextRequest){ .url = file->url, .note = note, .kind = KIND });
      if (subject != NULL && subject->is_ambiguous && listing->remark == NULL)
        listing->remark = g_strdup (
            _ ("several files have one name, so the checksum files named after it are not used"));
    }
}

/* ---- Reading a checksum file ---- */

static gboolean
on_sum (const char *name, const char *checksum, gpointer user_data, GError **error)
{
  WeirListing *listing = user_data;
  WeirEntry sum = { .name = weir_listing_keep (listing, g_strdup (name)),
                    .checksum = weir_listing_keep (listing, g_strdup (checksum)) };

  g_array_append_val (listing->sums, sum);
  if (weir_listing_goes_on (listing))
    return TRUE;
  g_propagate_error (error, g_error_copy (listing->error));
  return FALSE;
}

static gboolean
is_stem_of (const char *stem, const char *name)
{
  return stem[0] != '\0' && g_str_has_prefix (name, stem) && name[strlen (stem)] == '.';
}

/* Returns the name that the lines of a sidecar have for the file @base, or NULL. That name is the
 * one that the file had where its checksum was made. */
static const char *
find_name_of_subject (const GArray *sums, const char *base)
{
  const char *first = sums->len > 0 ? g_array_index (sums, WeirEntry, 0).name : NULL;
  const char *first_base = first != NULL ? weir_file_name_get_base (first) : NULL;
  const char *namesake = NULL;
  gboolean has_one_name = first != NULL;
  gboolean has_namesakes = FALSE;

  for (guint i = 0; i < sums->len; i++)
    {
      const char *name = g_array_index (sums, WeirEntry, i).name;

      if (g_str_equal (name, base))
        return name;
      has_one_name &= g_str_equal (name, first);
      if (!g_str_equal (weir_file_name_get_base (name), base))
        continue;
      has_namesakes |= namesake != NULL && !g_str_equal (namesake, name);
      namesake = name;
    }
  if (!has_one_name)
    return has_namesakes ? NULL : namesake;
  /* A line about "a.tar" in "a.tar.gz.md5" is about the unpacked bytes, and the reverse. */
  return is_stem_of (first_base, base) || is_stem_of (base, first_base) ? NULL : first;
}

/* Turns the names that the checksum file at @path has into paths in the source. */
static void
place_sums (WeirListing *listing, const char *path, Role role)
{
  g_autoptr (GArray) lines = listing->sums;
  const char *subject = weir_listing_keep (listing, dup_subject (path, NULL));
  const char *alias =
      subject != NULL ? find_name_of_subject (lines, weir_file_name_get_base (subject)) : NULL;

  listing->sums = g_array_new (FALSE, FALSE, sizeof (WeirEntry));
  for (guint i = 0; i < lines->len && weir_listing_goes_on (listing); i++)
    {
      WeirEntry sum = g_array_index (lines, WeirEntry, i);
      WeirEntry of_subject = { .name = subject, .checksum = sum.checksum };
      gboolean is_of_subject = g_strcmp0 (sum.name, alias) == 0;

      if (is_of_subject)
        g_array_append_val (listing->sums, of_subject);
      if ((is_of_subject && role == ROLE_SIDECAR) || sum.name[0] == '\0')
        continue;
      /* A checksum file may list itself, with the checksum that it had while it was written. */
      sum.name = weir_listing_print (listing, "%.*s%s", get_folder_length (path), path, sum.name);
      if (!g_str_equal (sum.name, path) && !weir_source_sums_is_for_folder (sum.name))
        g_array_append_val (listing->sums, sum);
    }
}

/* In a queue of format 2, a request for a checksum file stands in for the listing request that
 * found the file. Its note ends with an empty line, that request's URL and its stored form. */
static void
list_again (WeirListing *listing)
{
  g_auto (GStrv) parts = weir_listing_match ("(?s)\n\n([^\n]*)\n(.*)", listing->request->note);
  WeirEntry again = { 0 };

  if (parts == NULL)
    {
      weir_listing_fail (listing, _ ("the reply is not a list of files"));
      return;
    }
  again.url = weir_listing_keep (listing, g_strdup (parts[1]));
  again.listing = weir_listing_keep (listing, g_strdup (parts[2]));
  again.provenance = weir_listing_get_provenance (listing, again.url, listing->request->origin);
  g_array_append_val (listing->requests, again);
}

static void
ask_for_spare (WeirListing *listing)
{
  const char *note = listing->request->note;
  g_auto (GStrv) words = skip_spare (note) != note ? g_strsplit (note + 1, " ", 3) : NULL;

  if (words != NULL)
    weir_listing_add_request (
        listing, (WeirNextRequest){
                     .url = weir_listing_unescape (listing, words[0]),
                     .note = weir_listing_print (listing, "%c%s", ROLE_SIDECAR,
                                                 weir_listing_unescape (listing, words[1])) });
}

void
weir_source_sums_read (WeirListing *listing)
{
  g_autofree char *scope = weir_source_sums_dup_scope (listing->request, NULL);
  const char *note = skip_spare (listing->request->note);
  const char *text;
  gboolean is_whole;

  if (scope == NULL)
    {
      list_again (listing);
      return;
    }

  g_return_if_fail (listing->body != NULL);
  text = listing->body->str;
  is_whole = weir_checksum_file_read_text (listing->body, on_sum, listing, NULL);
  if (listing->sums->len == 0 && text[strspn (text, " \t\r\n")] == '<')
    weir_listing_fail (listing, _ ("a web page came in place of the checksum file"));
  place_sums (listing, note + 1, note[0]);

  if (listing->sums->len == 0 ||
      (note[0] == ROLE_SIDECAR && listing->sums->len == 1 &&
       !g_str_equal (g_array_index (listing->sums, WeirEntry, 0).name, scope)))
    {
      listing->remark = g_strdup (_ ("it has no checksum that Weir can use"));
      ask_for_spare (listing);
    }
  else if (!is_whole)
    listing->remark =
        g_strdup (_ ("some of its lines cannot be read, so not every file is checked"));
}
