// A module imports the style sheet of what it draws.
declare module "*.css";
