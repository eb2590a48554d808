// Runs before the first paint, so that an embed never flashes the wrong theme or the site's header.
{
  const keys = new URLSearchParams(location.search.toLowerCase().replaceAll("&amp;", "&"));
  document.documentElement.dataset.theme = keys.get("theme")?.trim() ?? "";
  document.documentElement.classList.toggle("embedded", Boolean(keys.get("embed")));
}
