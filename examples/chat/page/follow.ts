import { useCallback, useLayoutEffect, useRef, useState } from "react";

/** So near the end counts as at it: positions are rounded, and a finger is not exact. */
const SLACK_PX = 24;

/** Keeps a scrolling element at its end while its first child grows, unless the person scrolls up. */
export function useFollow() {
  const scroller = useRef<HTMLDivElement>(null);
  const isFollowing = useRef(true);
  const [isBehind, setIsBehind] = useState(false);

  const follow = useCallback(() => {
    isFollowing.current = true;
    setIsBehind(false);
    scroller.current?.scrollTo({ top: scroller.current.scrollHeight });
  }, []);

  useLayoutEffect(() => {
    const element = scroller.current as HTMLElement;
    let lastTop = element.scrollTop;
    function notePosition() {
      const { scrollTop, scrollHeight, clientHeight } = element;
      // Being short of the end is not enough: new text does that too.
      if (scrollHeight - scrollTop - clientHeight < SLACK_PX) isFollowing.current = true;
      else if (scrollTop < lastTop) isFollowing.current = false;
      lastTop = scrollTop;
      setIsBehind(!isFollowing.current);
    }
    const sizes = new ResizeObserver(() => {
      notePosition();
      if (isFollowing.current) follow();
      lastTop = element.scrollTop;
    });
    sizes.observe(element);
    sizes.observe(element.firstElementChild as Element);
    element.addEventListener("scroll", notePosition);
    return () => {
      sizes.disconnect();
      element.removeEventListener("scroll", notePosition);
    };
  }, [follow]);

  return { scroller, isBehind, follow };
}
