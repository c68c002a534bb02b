const PATHS = {
  overview: "M4 4h7v9H4zM14 4h6v5h-6zM14 12h6v8h-6zM4 16h7v4H4z",
  chat: "M4 5h16v11H10l-5 4v-4H4z",
  site: "M3 5h18v14H3zM3 10h18M9 10v9",
  content: "M6 3h8l4 4v14H6zM9 12h6M9 16h6",
  files: "M3 5h18v14H3zM3 16l5-5 5 5 3-3 5 5M16 9h.01",
  forms: "M4 13l2-8h12l2 8v6H4zM4 13h5l1 2h4l1-2h5",
  orders: "M5 8h14l-1 12H6zM9 8V7a3 3 0 0 1 6 0v1",
  releases: "M4 6h16v14H4zM4 10h16M8 3v4M16 3v4M9 15l2 2 4-4",
  history: "M4 12a8 8 0 1 0 3-6L4 9M4 4v5h5M12 8v4l3 2",
  deleted: "M3 5h18v4H3zM5 9v10h14V9M10 12l4 4M14 12l-4 4",
  design: "M12 3c4 5 6 8 6 11a6 6 0 0 1-12 0c0-3 2-6 6-11z",
  schemas: "M4 5h16v14H4zM4 10h16M4 14.5h16M10 5v14",
  elements: "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
  emails: "M3 6h18v12H3zM3 7l9 6 9-6",
  settings: "M4 7h10M18 7h2M4 17h2M10 17h10M16 4v6M8 14v6",
  pin: "M7 4h10v16l-5-4-5 4z",
  close: "M6 6l12 12M18 6L6 18",
  plus: "M12 5v14M5 12h14",
  up: "M6 14l6-6 6 6",
  down: "M6 10l6 6 6-6",
  trash: "M5 7h14M10 7V4h4v3M7 7l1 13h8l1-13",
  attach: "M16 8v8a4 4 0 0 1-8 0V6.5a2.5 2.5 0 0 1 5 0V16",
  mobile: "M8 3h8v18H8zM12 18h.01",
  tablet: "M5 3h14v18H5zM12 18h.01",
  desktop: "M3 4h18v12H3zM9 20h6M12 16v4",
  pointer: "M5 4l14 7-6 2-2 6z",
  out: "M14 4h6v6M20 4l-9 9M18 14v6H4V6h6",
  theme: "M20 14A8 8 0 0 1 10 4a8 8 0 1 0 10 10z",
  leave: "M10 4H5v16h5M15 8l4 4-4 4M19 12H9",
  menu: "M4 7h16M4 12h16M4 17h16",
  more: "M5 11a1 1 0 1 0 .01 0M12 11a1 1 0 1 0 .01 0M19 11a1 1 0 1 0 .01 0",
  search: "M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM20 20l-4-4",
  filter: "M4 6h16M7 12h10M10 18h4",
  check: "M5 12l5 5 9-10",
  left: "M14 6l-6 6 6 6",
  right: "M10 6l6 6-6 6",
  edit: "M4 20l1-4L16 5l3 3L8 19zM14 7l3 3",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  upload: "M12 16V4M7 9l5-5 5 5M4 16v4h16v-4",
  download: "M12 4v12M7 11l5 5 5-5M4 16v4h16v-4",
  link: "M10 14a4 4 0 0 0 6 0l3-3a4 4 0 0 0-6-6l-1 1M14 10a4 4 0 0 0-6 0l-3 3a4 4 0 0 0 6 6l1-1",
  warning: "M12 4l9 16H3zM12 10v4M12 17h.01",
  globe: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18zM3 12h18M12 3c4 5 4 13 0 18M12 3c-4 5-4 13 0 18",
  eye: "M2 12c5-9 15-9 20 0-5 9-15 9-20 0zM12 9a3 3 0 1 0 0 6 3 3 0 0 0 0-6z",
  undo: "M9 14L4 9l5-5M4 9h10a6 6 0 0 1 0 12h-3",
};

export type IconName = keyof typeof PATHS;

export const Icon = ({ name }: { name: IconName }) => <Drawing path={PATHS[name]} />;

/** An icon that only one feature needs, drawn in a square of 24. */
export const Drawing = ({ path }: { path: string }) => (
  <svg class="glyph" viewBox="0 0 24 24" aria-hidden="true">
    <path d={path} />
  </svg>
);
