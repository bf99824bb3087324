// A file can steer what the model writes, so nothing in an answer may run or load by itself.
// react-markdown shows raw HTML as text.
import { memo, type ReactNode } from "react";
import ReactMarkdown, { type Components } from "react-markdown";
import remarkGfm from "remark-gfm";

const SAFE_LINK = /^(https?:\/\/|mailto:)/i;

/** Each message has the heading of its speaker above these. */
const Heading = ({ children }: { children?: ReactNode }) => <h3>{children}</h3>;

const Scrolling = ({ children }: { children: ReactNode }) => (
  // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, also by keyboard.
  <div className="scrolling" tabIndex={0}>
    {children}
  </div>
);

const COMPONENTS: Components = {
  // A picture's address could carry the person's data to a stranger, without a click.
  img: ({ alt }) => <span className="note">[Picture not loaded{alt && `: ${alt}`}]</span>,
  a({ href = "", children }) {
    if (!SAFE_LINK.test(href)) return children;
    return (
      <a href={href} title={href} target="_blank" rel="noreferrer">
        {children}
      </a>
    );
  },
  table: ({ children }) => (
    <Scrolling>
      <table>{children}</table>
    </Scrolling>
  ),
  pre: ({ children }) => (
    <Scrolling>
      <pre>{children}</pre>
    </Scrolling>
  ),
  input: ({ checked }) => (
    <input type="checkbox" checked={checked} disabled aria-label={checked ? "Done" : "To do"} />
  ),
  h1: Heading,
  h2: Heading,
  h3: Heading,
  h4: Heading,
  h5: Heading,
  h6: Heading,
};

/** Only the text that is streaming in is parsed anew. */
export const Markdown = memo(({ text }: { text: string }) => (
  <div className="markdown">
    <ReactMarkdown remarkPlugins={[remarkGfm]} components={COMPONENTS}>
      {text}
    </ReactMarkdown>
  </div>
));
