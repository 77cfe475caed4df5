#include "config.h"

#include "weir-samples.h"

#include <glib/gi18n-lib.h>

#define KB 1000
#define LARGEST (3200 * KB)
/* The large file comes last, and is fetched over as many connections as the user allows. */
#define LARGE_FILE ((gsize) 24000 * KB)
/* The stalled file comes late enough that the tuner has settled before the time-out, and early
 * enough not to delay the end. */
#define STATIONS_BEFORE_STALL 7

typedef struct
{
  const char *name;  /* (unowned) */
  const char *river; /* (unowned) */
} Station;

static const Station stations[] = {
  { "alder-ford", "Alder" },  { "brook-end", "Alder" },  { "cold-spring", "Alder" },
  { "deep-pool", "Heron" },   { "elm-bridge", "Heron" }, { "fox-hollow", "Heron" },
  { "grey-mill", "Otter" },   { "high-falls", "Otter" }, { "iron-lock", "Otter" },
  { "long-reach", "Willow" }, { "mill-race", "Willow" },
};

static void
sample_free (gpointer data)
{
  WeirSample *sample = data;

  g_free (sample->path);
  g_bytes_unref (sample->body);
  g_free (sample);
}

/* Takes over @path and @body. */
static WeirSample *
add (GPtrArray *samples, char *path, const char *content_type, GBytes *body)
{
  WeirSample sample = {
    .kind = WEIR_SAMPLE_PLAIN, .path = path, .content_type = content_type, .body = body
  };

  g_ptr_array_add (samples, g_memdup2 (&sample, sizeof sample));
  return samples->pdata[samples->len - 1];
}

static GBytes *
make_readme (void)
{
  return g_string_free_to_bytes (g_string_new (
      _ ("These files come from a small server inside Weir. The survey and its figures are made "
         "up.\n\nOne file is missing and one never arrives, to show what failures look like. The "
         "server has a top speed, so more downloads at once help only up to a point.\n")));
}

static GBytes *
make_station_list (void)
{
  GString *json = g_string_new ("[");

  for (guint i = 0; i < G_N_ELEMENTS (stations); i++)
    g_string_append_printf (json, "%s\n  { \"id\": %u, \"station\": \"%s\", \"river\": \"%s\" }",
                            i > 0 ? "," : "", 101 + i, stations[i].name, stations[i].river);
  return g_string_free_to_bytes (g_string_append (json, "\n]\n"));
}

static GBytes *
make_readings (GRand *rand)
{
  GString *csv = g_string_new ("time,level_mm,discharge_l_s\n");
  int hours = 24 * g_rand_int_range (rand, 7, 32);
  int level = g_rand_int_range (rand, 400, 1200);

  for (int hour = 0; hour < hours; hour++)
    {
      level = ABS (level - 12) + g_rand_int_range (rand, 0, 25);
      g_string_append_printf (csv, "2024-03-%02dT%02d:00Z,%d,%d\n", 1 + hour / 24, hour % 24, level,
                              level * level / 90);
    }
  return g_string_free_to_bytes (csv);
}

static GBytes *
make_filler (GBytes *zeros, GRand *rand, int least, int most)
{
  return g_bytes_new_from_bytes (zeros, 0, g_rand_int_range (rand, least, most));
}

static void
add_station (GPtrArray *samples, const char *name, GBytes *zeros, GRand *rand)
{
  add (samples, g_strdup_printf ("/survey/%s_terrain.tif", name), "image/tiff",
       make_filler (zeros, rand, 1800 * KB, LARGEST));
  add (samples, g_strdup_printf ("/survey/%s_rainfall.nc", name), "application/x-netcdf",
       make_filler (zeros, rand, 900 * KB, 2200 * KB));
  add (samples, g_strdup_printf ("/survey/%s_levels.csv", name), "text/csv", make_readings (rand));
  add (samples, g_strdup_printf ("/survey/%s_sonar.h5", name), "application/x-hdf5",
       make_filler (zeros, rand, 600 * KB, 1600 * KB))
      ->kind = WEIR_SAMPLE_NO_LENGTH;
  add (samples, g_strdup_printf ("/survey/%s_flow.parquet", name), "application/vnd.apache.parquet",
       make_filler (zeros, rand, 200 * KB, 1000 * KB));
}

GPtrArray *
weir_samples_new (void)
{
  GPtrArray *samples = g_ptr_array_new_with_free_func (sample_free);
  g_autoptr (GBytes) zeros = g_bytes_new_take (g_malloc0 (LARGEST), LARGEST);
  g_autoptr (GRand) rand = g_rand_new_with_seed (1);

  add (samples, g_strdup ("/survey/README.txt"), "text/plain; charset=utf-8", make_readme ());
  add (samples, g_strdup ("/survey/stations.json"), "application/json", make_station_list ());
  add (samples, g_strdup ("/survey/flood-map_1998.tif"), "text/plain", g_bytes_new (NULL, 0))
      ->kind = WEIR_SAMPLE_MISSING;

  for (guint i = 0; i < G_N_ELEMENTS (stations); i++)
    {
      if (i == STATIONS_BEFORE_STALL)
        add (samples, g_strdup ("/survey/tape-archive.tar"), "application/x-tar",
             g_bytes_ref (zeros))
            ->kind = WEIR_SAMPLE_STALLS;
      add_station (samples, stations[i].name, zeros, rand);
    }
  add (samples, g_strdup ("/survey/estuary_survey.h5"), "application/x-hdf5",
       g_bytes_new_take (g_malloc0 (LARGE_FILE), LARGE_FILE))
      ->kind = WEIR_SAMPLE_IN_PIECES;
  return samples;
}

static void
add_index (GPtrArray *samples, const char *river, const GString *rows)
{
  g_autofree char *path = g_strconcat (WEIR_SAMPLES_TREE, river, "/", NULL);
  GString *page = g_string_new (NULL);

  g_string_printf (page, "<title>Index of %s</title><pre>\n%s", path, rows->str);
  add (samples, g_steal_pointer (&path), "text/html", g_string_free_to_bytes (page));
}

void
weir_samples_add_tree (GPtrArray *samples)
{
  g_autoptr (GString) rivers = g_string_new (NULL);
  g_autoptr (GString) files = g_string_new (NULL);
  guint n_samples = samples->len;

  for (guint i = 0; i < G_N_ELEMENTS (stations); i++)
    {
      const char *river = stations[i].river;

      for (guint j = 0; j < n_samples; j++)
        {
          const WeirSample *sample = samples->pdata[j];
          const char *name = strrchr (sample->path, '/') + 1;

          if (!g_str_has_prefix (name, stations[i].name))
            continue;
          add (samples, g_strconcat (WEIR_SAMPLES_TREE, river, "/", name, NULL),
               sample->content_type, g_bytes_ref (sample->body));
          g_string_append_printf (files,
                                  "<a href=\"%s\">%s</a> 2024-04-01 12:00 %" G_GSIZE_FORMAT "\n",
                                  name, name, g_bytes_get_size (sample->body));
        }

      if (i + 1 < G_N_ELEMENTS (stations) && g_str_equal (stations[i + 1].river, river))
        continue;
      add_index (samples, river, files);
      g_string_truncate (files, 0);
      g_string_append_printf (rivers, "<a href=\"%s/\">%s/</a>\n", river, river);
    }
  add_index (samples, NULL, rivers);
}
