import { can } from "../../client/store";
import { Menu } from "../../ui/layout";
import { go, route, useTitle } from "../../ui/place";
import type { ScreenProps } from "../props";
import { GROUPS } from "./tabs";
import "./settings.css";

export function Settings({ parts: [wanted, ...parts] }: ScreenProps) {
  const groups = Object.entries(GROUPS)
    .map(([label, tabs]) => ({ label, tabs: tabs.filter((tab) => can(tab.right)) }))
    .filter(({ tabs }) => tabs.length);
  const allowed = groups.flatMap(({ tabs }) => tabs);
  const open = allowed.find((tab) => tab.name === wanted) ?? allowed[0];
  useTitle(open?.label);
  if (!open) return null;
  return (
    <div class="page settings">
      <div class="settings-tabs">
        {groups.map(({ label, tabs }) => (
          <div key={label}>
            <small>{label}</small>
            <Menu
              label={`${label} settings`}
              links={tabs.map((tab) => ({ label: tab.label, href: route("settings", tab.name) }))}
              current={route("settings", open.name)}
            />
          </div>
        ))}
      </div>
      <select
        class="settings-chooser"
        aria-label="Settings page"
        value={open.name}
        onChange={(event) => go(route("settings", event.currentTarget.value))}
      >
        {groups.map(({ label, tabs }) => (
          <optgroup key={label} label={label}>
            {tabs.map((tab) => (
              <option key={tab.name} value={tab.name}>
                {tab.label}
              </option>
            ))}
          </optgroup>
        ))}
      </select>
      <div class="stack" key={open.name}>
        <open.View parts={parts} />
      </div>
    </div>
  );
}
