#include "config.h"

#include "weir-name-claim.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n-lib.h>
#include <sys/stat.h>

#include "weir-error.h"
#include "weir-file-name.h"
#include "weir-file-system.h"
#include "weir-reserved-characters.h"
#include "weir-store-sources.h"

struct _WeirNameClaim
{
  const WeirOptions *options; /* (unowned) */
  const char *suffix;         /* (unowned) */

  gboolean keeping; /* The claim is trying the name that the file already has. */
  GString *plain;   /* (owned) This is the name without a number. */
  char *wanted;     /* (owned) (nullable) */
  guint attempt;

  char *candidate;         /* (owned) (nullable) */
  WeirClaim on_disk;       /* The folder gave this answer about the candidate. */
  WeirClaim on_disk_aside; /* This is its answer if the part file stands aside. */
  WeirFile *holder;        /* (owned) (nullable) This row has the candidate, and may give it up. */
};

WeirNameClaim *
weir_name_claim_new (const WeirFile *file,
                     const char *wanted,
                     const WeirOptions *options,
                     const char *suffix)
{
  WeirNameClaim *claim = g_new0 (WeirNameClaim, 1);

  claim->options = options;
  claim->suffix = weir_partial_get_suffix (TRUE, suffix);
  claim->keeping = file->name != NULL;
  claim->plain = g_string_new (file->name != NULL ? file->name : wanted);
  claim->wanted = claim->keeping ? g_strdup (wanted) : NULL;
  return claim;
}

void
weir_name_claim_free (WeirNameClaim *claim)
{
  g_string_free (claim->plain, TRUE);
  g_free (claim->wanted);
  g_free (claim->candidate);
  g_clear_pointer (&claim->holder, weir_file_free);
  g_free (claim);
}

gboolean
weir_name_claim_may_replace (WeirFileFlags flags, const WeirOptions *options)
{
  return options->existing == WEIR_EXISTING_REPLACE || (flags & WEIR_FILE_SUPERSEDES);
}

static gboolean
is_reserved (const WeirNameClaim *claim, const char *folder)
{
  GStrv paths = claim->options->reserved_paths;
  g_autofree char *path = paths != NULL ? g_build_filename (folder, claim->candidate, NULL) : NULL;

  return paths != NULL && g_strv_contains ((const char *const *) paths, path);
}

/* Only the name that was wanted falls under the user's rule for existing files: a numbered one
 * that exists is some other URL's. */
static WeirClaim
look_at_candidate (const WeirNameClaim *claim, const WeirFile *file, int parent, int way)
{
  const char *base = weir_file_name_get_base (claim->candidate);
  g_autofree char *part_base =
      g_strconcat (base, weir_partial_get_suffix (way, claim->suffix), NULL);
  struct stat status;

  if (is_reserved (claim, file->folder))
    return WEIR_CLAIM_AGAIN;
  if (fstatat (parent, base, &status, AT_SYMLINK_NOFOLLOW) == 0)
    {
      if (claim->attempt > 0 || S_ISDIR (status.st_mode))
        return WEIR_CLAIM_AGAIN;
      if (!weir_name_claim_may_replace (claim->keeping ? file->flags : 0, claim->options))
        return claim->options->existing == WEIR_EXISTING_SKIP ? WEIR_CLAIM_SKIP : WEIR_CLAIM_AGAIN;
    }
  return fstatat (parent, part_base, &status, AT_SYMLINK_NOFOLLOW) == 0 ? WEIR_CLAIM_AGAIN
                                                                        : WEIR_CLAIM_FREE;
}

static void
move_on (WeirNameClaim *claim)
{
  GString *plain = claim->plain;

  claim->attempt += !claim->keeping;

  /* A name that is given up may be a numbered one, which should not get a second number. */
  if (claim->keeping && claim->wanted != NULL)
    {
      g_string_truncate (plain, weir_file_name_get_base (plain->str) - plain->str);
      g_string_append (plain, weir_file_name_get_base (claim->wanted));
    }
  claim->keeping = FALSE;
}

int
weir_name_claim_look (WeirNameClaim *claim,
                      const WeirFile *file,
                      WeirNameRegistry *registry,
                      GError **error)
{
  g_autoptr (WeirFile) holder = g_steal_pointer (&claim->holder);
  int parent;

  if (holder != NULL &&
      !weir_name_registry_release (registry, holder, file, claim->options->existing))
    move_on (claim);

  weir_reserved_characters_fit (file->folder, claim->plain->str);
  parent = weir_file_system_make_parent (file->folder, claim->plain);
  if (parent < 0 && errno == ELOOP)
    g_set_error (
        error, WEIR_ERROR, WEIR_ERROR_FAILED,
        _ ("“%s” is a symbolic link, and Weir writes nothing through a link; mount that folder there instead"),
        claim->plain->str);
  else if (parent < 0)
    weir_file_system_set_error (error, errno, file->folder);
  claim->keeping = claim->keeping && g_str_equal (claim->plain->str, file->name);
  for (; parent >= 0; move_on (claim))
    {
      gboolean is_foreign;

      g_free (claim->candidate);
      claim->candidate =
          claim->attempt == 0
              ? g_strdup (claim->plain->str)
              : weir_file_name_number (claim->plain->str, file->id, claim->attempt, claim->suffix);
      is_foreign = !claim->keeping &&
                   weir_name_registry_is_foreign (registry, file->folder, claim->candidate);
      claim->on_disk =
          is_foreign ? WEIR_CLAIM_AGAIN : look_at_candidate (claim, file, parent, TRUE);
      claim->on_disk_aside =
          claim->on_disk == WEIR_CLAIM_AGAIN && !is_foreign && file->expected.source != 0
              ? look_at_candidate (claim, file, parent, WEIR_CLAIMED_ASIDE)
              : claim->on_disk;

      /* The part file in the way may be that of a row which is about to give the name up. */
      if (claim->on_disk_aside != WEIR_CLAIM_AGAIN ||
          (!claim->keeping && claim->attempt == 0 &&
           claim->options->existing != WEIR_EXISTING_RENAME))
        break;
    }
  return parent;
}

/* Returns the file of the same source whose path is @path, or NULL. Takes over @path. */
static WeirFile *
find_sibling (const WeirFile *file, WeirNameRegistry *registry, char *path)
{
  g_autofree char *given = path;

  return weir_store_find_by_path (registry->store, file->expected.source, given, NULL, NULL);
}

static gboolean
must_stand_aside (const WeirNameClaim *claim, const WeirFile *file, WeirNameRegistry *registry)
{
  g_autoptr (WeirFile) longer =
      file->expected.source != 0 && file->expected.name != NULL && claim->attempt == 0
          ? find_sibling (file, registry, g_strconcat (file->expected.name, claim->suffix, NULL))
          : NULL;

  return longer != NULL;
}

/* Returns whether the file whose part file would have the name of @file stands aside. */
static gboolean
is_given_way (const WeirNameClaim *claim, const WeirFile *file, WeirNameRegistry *registry)
{
  const char *path = file->expected.name;
  g_autoptr (WeirFile) shorter =
      file->expected.source != 0 && path != NULL && claim->attempt == 0 &&
              g_str_has_suffix (path, claim->suffix)
          ? find_sibling (file, registry, g_strndup (path, strlen (path) - strlen (claim->suffix)))
          : NULL;

  return shorter != NULL && shorter->partial.claimed != TRUE;
}

/* One download's final name must not be another's part file either, as with "a.part" and "a". */
static gboolean
is_taken_in_queue (WeirNameClaim *claim, const WeirFile *file, WeirNameRegistry *registry, int way)
{
  const char *name = claim->candidate;
  g_autofree char *longer = g_strconcat (name, weir_partial_get_suffix (way, claim->suffix), NULL);
  g_autofree char *shorter =
      g_str_has_suffix (name, claim->suffix) && !is_given_way (claim, file, registry)
          ? g_strndup (name, strlen (name) - strlen (claim->suffix))
          : NULL;

  return weir_name_registry_is_taken (registry, file, name, &claim->holder) ||
         weir_name_registry_is_taken (registry, file, longer, &claim->holder) ||
         (shorter != NULL && weir_name_registry_is_taken (registry, file, shorter, &claim->holder));
}

WeirClaim
weir_name_claim_ask (WeirNameClaim *claim,
                     const WeirFile *file,
                     WeirResult *result,
                     WeirNameRegistry *registry,
                     int *way)
{
  *way = must_stand_aside (claim, file, registry) ? WEIR_CLAIMED_ASIDE : TRUE;
  if (*way == WEIR_CLAIMED_ASIDE)
    claim->on_disk = claim->on_disk_aside;

  if (claim->keeping && claim->on_disk == WEIR_CLAIM_AGAIN)
    {
      move_on (claim);
      return WEIR_CLAIM_AGAIN;
    }
  if (!claim->keeping)
    {
      if (!weir_name_registry_is_ready (registry, file, claim->options))
        return WEIR_CLAIM_AGAIN;
      if (is_taken_in_queue (claim, file, registry, *way) || claim->on_disk == WEIR_CLAIM_AGAIN)
        {
          if (claim->holder == NULL)
            move_on (claim);
          return WEIR_CLAIM_AGAIN;
        }
      result->flags &= ~WEIR_FILE_SUPERSEDES;
    }

  g_free (result->name);
  result->name = g_steal_pointer (&claim->candidate);
  return claim->on_disk;
}
