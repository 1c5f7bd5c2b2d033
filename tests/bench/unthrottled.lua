-- The textbook program's own way to present unthrottled: two buffers, interval 0.
return { present = function() return 0 end }
