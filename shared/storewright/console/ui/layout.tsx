// The pieces that screens are laid out with. A row or a stack is just a class, in base.css.

import type { ComponentChildren } from "preact";

interface Titled {
  title: ComponentChildren;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}

export const Card = ({ title, actions, children }: Titled) => (
  <section class="card">
    <div class="row spread">
      <h2>{title}</h2>
      {actions && <div class="row">{actions}</div>}
    </div>
    {children}
  </section>
);

export const Empty = ({ title, actions, children }: Titled) => (
  <div class="empty">
    <b>{title}</b>
    {children && <p class="muted">{children}</p>}
    {actions && <div class="row">{actions}</div>}
  </div>
);

export const Badge = ({ tone, children }: { tone?: "good" | "notice" | "bad"; children: ComponentChildren }) => (
  <span class={`badge ${tone ?? ""}`}>{children}</span>
);

export interface Link {
  label: ComponentChildren;
  href: string;
}

/** Links in a column, or in a row as `tabs`. */
export const Menu = (props: { label: string; links: Link[]; current?: string; tabs?: boolean }) => (
  <nav aria-label={props.label} class={props.tabs ? "menu tabs" : "menu"}>
    {props.links.map(({ label, href }) => (
      <a key={href} href={href} aria-current={href === props.current ? "page" : undefined}>
        {label}
      </a>
    ))}
  </nav>
);

export interface Column<Row> {
  /** Empty for a column of buttons. */
  heading: string;
  cell: (row: Row) => ComponentChildren;
  isNumber?: boolean;
}

interface TableProps<Row> {
  label: string;
  columns: Column<Row>[];
  rows: readonly Row[];
  keyOf: (row: Row) => string;
}

/** On a phone, each row becomes a block with its headings beside its values. */
export const Table = <Row,>({ label, columns, rows, keyOf }: TableProps<Row>) => (
  <section class="table" aria-label={label} tabIndex={0}>
    <table>
      <thead>
        <tr>
          {columns.map(({ heading, isNumber }) => (
            <th key={heading} scope="col" class={isNumber ? "number" : undefined}>
              {heading || <span class="unseen">Actions</span>}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map((row) => (
          <tr key={keyOf(row)}>
            {columns.map(({ heading, cell, isNumber }) => (
              <td key={heading} data-heading={heading} class={isNumber ? "number" : undefined}>
                {cell(row)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  </section>
);
